package buildfile

// Kind is a format of build file.
type Kind string

// Detect returns the kind of the file at path, or "" if it is no build file.
func Detect(path string) Kind { return "" }

// Read returns what a file says, or nil if it says nothing.
func Read(kind Kind, text []byte) *Facts { return nil }
