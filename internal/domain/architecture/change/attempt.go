package change

import (
	"bytes"
	"os"

	"abumi/internal/domain/project"
)

// attempt is what an approval is about to do to the work tree. It is kept until the verdict
// is stored, so that an approval that was killed among its files can be repeated.
type attempt struct{ Old, New map[string][]byte }

func attemptFile(p *project.Project, id string) project.CacheFile {
	return p.CacheFile("approval-" + id)
}

// noteAttempt keeps what the files hold, and what they are to.
func noteAttempt(p *project.Project, id string, files map[string][]byte) {
	a := attempt{Old: map[string][]byte{}, New: files}
	for file := range files {
		a.Old[file], _ = p.Tree.Read(file) // nil stands for no file
	}
	attemptFile(p, id).Save(a)
}

func forgetAttempt(p *project.Project, id string) { _ = os.Remove(string(attemptFile(p, id))) }

// takeBackAttempt undoes an approval that was killed, unless one of its files has been edited since.
func takeBackAttempt(p *project.Project, id string) error {
	var a attempt
	if !attemptFile(p, id).Load(&a) {
		return nil
	}
	p = p.Reopen()
	restore := map[string][]byte{}
	for file, old := range a.Old {
		switch now, _ := p.Tree.Read(file); {
		case bytes.Equal(now, old):
		case !bytes.Equal(now, a.New[file]):
			return nil
		case len(old) == 0:
			restore[file] = nil
		default:
			restore[file] = old
		}
	}
	return replaceAll(p.Root, restore, map[string][]byte{})
}
