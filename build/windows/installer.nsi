; Installs Paddock for the current user, with no administrator's rights.
; `make package-windows` defines RELEASE, NUMBER, PROGRAMS and OUTPUT.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor zlib

!include MUI2.nsh
!include LogicLib.nsh
!include WinVer.nsh
!include x64.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Paddock"

Name "Paddock"
OutFile "${OUTPUT}"
; The data is in $LOCALAPPDATA\paddock, which nothing here touches.
InstallDir "$LOCALAPPDATA\Programs\Paddock"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

VIProductVersion "${NUMBER}.0"
VIAddVersionKey ProductName "Paddock"
VIAddVersionKey ProductVersion "${RELEASE}"
VIAddVersionKey FileDescription "Paddock installer"
VIAddVersionKey FileVersion "${RELEASE}"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON icon.ico
!define MUI_UNICON icon.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\paddock-desktop.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Paddock quits, which stops its sandboxes, and its programs are removed. Your workspaces, checkpoints and keys stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be overwritten or deleted, but it can be renamed. So an upgrade stops no sandbox.
!macro SetAside name
  ${If} ${FileExists} "$INSTDIR\${name}"
    CreateDirectory "$INSTDIR\replaced"
    GetTempFileName $0 "$INSTDIR\replaced"
    Delete $0
    Rename "$INSTDIR\${name}" "$0.old"
  ${EndIf}
!macroend

!macro RemovePrograms
  !insertmacro SetAside paddock.exe
  !insertmacro SetAside paddock-service.exe
  !insertmacro SetAside paddock-desktop.exe
  !insertmacro SetAside paddock-tray.exe
  !insertmacro SetAside paddock-linux-amd64
  !insertmacro SetAside paddock-linux-arm64
  Delete "$INSTDIR\replaced\*.old"
  RMDir "$INSTDIR\replaced"
!macroend

; NSIS cuts strings at 1024 characters, which would ruin a long PATH. nsExec shows no console.
!macro ChangePath action
  InitPluginsDir
  File "/oname=$PLUGINSDIR\path.ps1" path.ps1
  nsExec::ExecToLog '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -ExecutionPolicy Bypass -File "$PLUGINSDIR\path.ps1" ${action} "$INSTDIR"'
  Pop $0
  ${If} $0 != 0
    DetailPrint "Your PATH could not be changed: ${action} $INSTDIR yourself."
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "Paddock needs a 64-bit Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  SetOutPath $INSTDIR
  !insertmacro RemovePrograms
  File "${PROGRAMS}/paddock*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Paddock.lnk" "$INSTDIR\paddock-desktop.exe"
  !insertmacro ChangePath add

  WriteRegStr HKCU "${LISTING}" DisplayName "Paddock"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${RELEASE}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\paddock-desktop.exe"
  WriteRegStr HKCU "${LISTING}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
  nsExec::ExecToLog '"$INSTDIR\paddock.exe" quit'
  Pop $0
  Sleep 3000 ; the window and the tray end just after the service
  !insertmacro RemovePrograms
  !insertmacro ChangePath remove
  Delete "$SMPROGRAMS\Paddock.lnk"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" Paddock
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
