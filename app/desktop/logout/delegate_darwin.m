#import <Cocoa/Cocoa.h>
#import <objc/runtime.h>

#include "_cgo_export.h"

typedef NSApplicationTerminateReply (*Answer)(id, SEL, NSApplication *);

static Answer wailsAnswer;

static NSApplicationTerminateReply answer(id delegate, SEL selector, NSApplication *app) {
  NSAppleEventDescriptor *event = [[NSAppleEventManager sharedAppleEventManager] currentAppleEvent];
  NSAppleEventDescriptor *reason = [event attributeDescriptorForKeyword:kAEQuitReason] ?: [event paramDescriptorForKeyword:kAEQuitReason];
  if (paddockEndsSession([reason enumCodeValue] ?: [reason typeCodeValue])) {
    return NSTerminateNow;
  }
  return wailsAnswer(delegate, selector, app);
}

// AppDelegate is Wails' class. A build for the bindings lacks it.
void paddock_allow_logout(void) {
  Method method = class_getInstanceMethod(objc_getClass("AppDelegate"), @selector(applicationShouldTerminate:));
  if (method != NULL) {
    wailsAnswer = (Answer)method_setImplementation(method, (IMP)answer);
  }
}
