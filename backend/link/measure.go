package link

// MeasureCommand has the guest's program print, as JSON, the bytes in each folder of MeasureDir by its name.
const (
	MeasureCommand = "measure"
	MeasureDir     = "/measure"
)
