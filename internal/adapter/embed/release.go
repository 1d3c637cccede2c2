package embed

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path"
	"path/filepath"

	"abumi/internal/base/fault"
)

// The model that abumi runs.
const (
	// Model is its name on the Hugging Face Hub. It is under the Apache 2.0 licence.
	Model = "ibm-granite/granite-embedding-107m-multilingual"
	// DownloadSize is the size of its files in bytes.
	DownloadSize = configSize + vocabularySize + weightsSize

	configSize, vocabularySize, weightsSize = 697, 5_069_051, 214_000_232
)

const (
	configFile     = "config.json"
	vocabularyFile = "sentencepiece.bpe.model" // a unigram model, despite its name
	weightsFile    = "model.safetensors"
)

// release is one exact version of a model.
type release struct {
	name, revision string
	files          []file
}

type file struct {
	name   string
	size   int64
	sha256 string
}

func granite() release {
	return release{Model, "d6cffd338414d6a1c1f5decfad5fec62eebc90d5", []file{
		{configFile, configSize, "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf"},
		{vocabularyFile, vocabularySize, "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"},
		{weightsFile, weightsSize, "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283"},
	}}
}

// Dir returns the folder where the model's files are, or where Pull will put them.
func Dir(home string, getenv func(string) string) string { return granite().dir(home, getenv) }

// Verify reads the model's files and checks them against their checksums. The error is of kind
// fault.NotFound if there is no model, and of kind fault.Unavailable if it is damaged.
func Verify(home string, getenv func(string) string) error {
	return granite().check(Dir(home, getenv), file.isAt)
}

// dir is the model's own folder in the folder of models. Someone who copies a model by hand may
// as well name that folder itself.
func (r release) dir(home string, getenv func(string) string) string {
	models := getenv("ABUMI_MODEL_DIR")
	if models == "" {
		models = filepath.Join(home, "models")
	} else if r.check(models, file.hasSizeAt) == nil {
		return models
	}
	return filepath.Join(models, path.Base(r.name))
}

func (r release) open(home string, getenv func(string) string) (Embedder, error) {
	dir := r.dir(home, getenv)
	if err := r.check(dir, file.hasSizeAt); err != nil {
		return nil, err
	}
	return newLocal(path.Base(r.name)+"@"+r.revision[:7], dir), nil
}

func (r release) check(dir string, sound func(file, string) bool) error {
	for _, f := range r.files {
		at := filepath.Join(dir, f.name)
		if _, err := os.Stat(at); os.IsPermission(err) {
			return fault.Unavailable.Errorf("read the embedding model: %w", err)
		} else if err != nil {
			return fault.NotFound.Errorf("no embedding model is installed: run `abumi model pull` (%d MB)", megabytes(r.size()))
		}
		if !sound(f, at) {
			return fault.Unavailable.Errorf("%s is damaged or of another version: run `abumi model pull`", at)
		}
	}
	return nil
}

func (r release) size() int64 {
	var total int64
	for _, f := range r.files {
		total += f.size
	}
	return total
}

func megabytes(bytes int64) int64 { return bytes / 1e6 }

func (f file) hasSizeAt(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() == f.size
}

func (f file) isAt(path string) bool {
	if !f.hasSizeAt(path) {
		return false
	}
	content, err := os.Open(path)
	if err != nil {
		return false
	}
	defer content.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, content)
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == f.sha256
}
