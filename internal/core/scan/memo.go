package scan

import "sync"

// Memo remembers what a resolver has worked out, such as the settings of a folder.
// The zero Memo is ready, and safe for concurrent use.
type Memo[K comparable, V any] struct {
	mu     sync.RWMutex
	values map[K]V
}

// Get returns the value for key, from compute if it is not yet known. compute runs
// under no lock, so it may call Get. Two goroutines may both compute a key; both
// then get the value that was stored first.
func (m *Memo[K, V]) Get(key K, compute func(K) V) V {
	m.mu.RLock()
	v, ok := m.values[key]
	m.mu.RUnlock()
	if ok {
		return v
	}
	v = compute(key)
	m.mu.Lock()
	defer m.mu.Unlock()
	if first, ok := m.values[key]; ok {
		return first
	}
	if m.values == nil {
		m.values = map[K]V{}
	}
	m.values[key] = v
	return v
}

// Expect makes room for n keys at once, unless some are known already.
func (m *Memo[K, V]) Expect(n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil {
		m.values = make(map[K]V, n)
	}
}
