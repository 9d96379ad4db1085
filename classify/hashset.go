package classify

const (
	minSlots = 1 << 9
	// maxSlots bounds one generation of a hashSet. Forgetting makes an old line
	// look new, which can hide a loop but never invents one.
	maxSlots = 1 << 19
)

// A hashSet remembers at least its latest maxSlots/2 members. Every line of
// every result goes through one, and its members are hashes already, so it
// probes a plain table where a map would hash them again.
type hashSet struct {
	recent, older slots
	count         int // in recent
}

// slots is an open-addressed table whose size is a power of two, and in which 0 is free.
type slots []uint64

// find returns the slot that holds hash, or else the free one where it belongs.
func (t slots) find(hash uint64) *uint64 {
	mask := uint64(len(t) - 1)
	i := hash >> 1 & mask
	for t[i] != 0 && t[i] != hash {
		i = (i + 1) & mask
	}
	return &t[i]
}

func (t slots) has(hash uint64) bool { return len(t) > 0 && *t.find(hash) != 0 }

func (s *hashSet) has(hash uint64) bool { return s.recent.has(hash|1) || s.older.has(hash|1) }

// add reports whether hash was new.
func (s *hashSet) add(hash uint64) bool {
	if 2*s.count >= len(s.recent) {
		s.grow()
	}
	hash |= 1
	slot := s.recent.find(hash)
	if *slot != 0 {
		return false
	}
	*slot = hash
	s.count++
	return !s.older.has(hash)
}

func (s *hashSet) grow() {
	full := s.recent
	s.recent = make(slots, min(max(4*len(full), minSlots), maxSlots))
	if len(full) == maxSlots {
		s.older, s.count = full, 0
		return
	}
	for _, hash := range full {
		if hash != 0 {
			*s.recent.find(hash) = hash
		}
	}
}

// reset forgets everything, and keeps the table unless it is costly to clear.
func (s *hashSet) reset() {
	if len(s.recent) > 16*minSlots {
		s.recent = nil
	}
	clear(s.recent)
	s.older, s.count = nil, 0
}
