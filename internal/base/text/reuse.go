package text

import "unicode/utf8"

// View is [Decode] without the copy, for those who read many files: the result may be data itself.
func View(data []byte) []byte {
	if len(data) > 0 && data[0] < utf8.RuneSelf {
		return data // no byte order mark starts so, and Decode changes nothing else
	}
	return Decode(data)
}
