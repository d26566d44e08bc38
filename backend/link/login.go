package link

// OpLogin takes an api.Login. The guest sends api.ChannelStarted, and then process frames.
const OpLogin Op = "login"

// SFTPCommand has the guest's program serve SFTP on its standard input and output.
const SFTPCommand = "sftp-server"
