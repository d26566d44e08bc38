package link

// OpDirect has the guest connect to DirectSocket twice, and begin each connection with the token that is its argument. The first
// carries a new link, and the second what the guest says if it crashes. It comes before the Hello.
const OpDirect Op = "direct"

// DirectSocket is where the service listens in the BootDir meanwhile. Only a guest on the computer's own kernel can reach it.
const DirectSocket = "link.sock"
