package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"abumi/internal/base/fault"
)

// maxBlob is the size past which a blob reads as empty.
const maxBlob = 32 << 20

// Blobs returns the content of each blob.
func (r *Repo) Blobs(ctx context.Context, ids []string) ([][]byte, error) {
	contents := make([][]byte, len(ids))
	return contents, r.eachBlob(ctx, ids, func(i int, content []byte) { contents[i] = content })
}

// eachBlob reads all the blobs through one process.
func (r *Repo) eachBlob(ctx context.Context, blobs []string, take func(i int, content []byte)) error {
	if len(blobs) == 0 {
		return nil
	}
	cmd := Runner{Repo: r}.command(ctx, "cat-file", "--batch", "--buffer")
	cmd.Stdin = strings.NewReader(strings.Join(blobs, "\n") + "\n")
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fault.Unavailable.Errorf("git cat-file: %w", err)
	}
	out := bufio.NewReader(pipe)
	for i := 0; i < len(blobs) && err == nil; i++ {
		var content []byte
		if content, err = readBlob(out); err == nil {
			take(i, content)
		}
	}
	pipe.Close()
	if err = errors.Join(err, cmd.Wait()); err != nil {
		return fault.Unavailable.Errorf("git cat-file: %w", err)
	}
	return nil
}

func readBlob(out *bufio.Reader) ([]byte, error) {
	header, err := out.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var id string
	var size int
	if _, err := fmt.Sscanf(header, "%s blob %d", &id, &size); err != nil {
		return nil, fmt.Errorf("%q: this clone lacks a file of that commit, so fetch it in full", strings.TrimSpace(header))
	}
	content := []byte{}
	if size <= maxBlob {
		content = make([]byte, size)
	}
	if _, err := io.ReadFull(out, content); err != nil {
		return nil, err
	}
	_, err = out.Discard(size - len(content) + len("\n"))
	return content, err
}
