package link

// ConnectCommand has the guest's program join its standard input and output to the HOST:PORT that follows.
const ConnectCommand = "connect"
