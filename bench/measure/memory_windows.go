package measure

import "os"

func lowerOwnPeak() {}

func peakMemory(*os.ProcessState) int64 { return 0 }
