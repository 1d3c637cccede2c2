package store

// Unsealed reads a row whose one column is a sealed value, for [Collect].
func Unsealed[T any](s *Store) func(Scan) (T, error) {
	return func(scan Scan) (value T, err error) {
		sealed, err := Column[[]byte](scan)
		if err == nil {
			err = s.Unseal(sealed, &value)
		}
		return value, err
	}
}
