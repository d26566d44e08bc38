package process

// Runner starts nothing on Windows. It exists so that types which hold one
// compile there.
type Runner struct{}
