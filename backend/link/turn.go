package link

// OpTurn is a guest's report that an agent's turn starts or ends.
const OpTurn Op = "turn"
