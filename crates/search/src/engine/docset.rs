//! Sets of documents.

/// Documents, as a bit for each in each segment. A match is its parent.
#[derive(Clone, Debug, Default)]
pub(super) struct DocSet(Vec<Vec<u64>>);

/// For each word of a `DocSet`, how many documents come before it.
pub(super) struct Ranks(Vec<Vec<u32>>);

impl DocSet {
    #[inline(always)]
    pub(super) fn insert(&mut self, (segment, doc): (u16, u32)) {
        let (segment, at) = (usize::from(segment), doc as usize / 64);
        match self.0.get_mut(segment).and_then(|words| words.get_mut(at)) {
            Some(word) => *word |= 1 << (doc % 64),
            None => self.grown(segment, at + 1)[at] = 1 << (doc % 64),
        }
    }

    /// A segment's words, of which there are now at least this many.
    #[cold]
    fn grown(&mut self, segment: usize, length: usize) -> &mut [u64] {
        self.0.resize(self.0.len().max(segment + 1), Vec::new());
        let words = &mut self.0[segment];
        words.resize(words.len().max(length.next_multiple_of(32)), 0);
        words
    }

    pub(super) fn add_all(&mut self, other: &DocSet) {
        for (segment, more) in other.0.iter().enumerate() {
            let words = self.grown(segment, more.len()).iter_mut();
            words.zip(more).for_each(|(word, more)| *word |= more);
        }
    }

    #[inline(always)]
    pub(super) fn contains(&self, (segment, doc): (u16, u32)) -> bool {
        let words = self.0.get(usize::from(segment));
        let word = words.and_then(|words| words.get(doc as usize / 64));
        word.is_some_and(|word| word >> (doc % 64) & 1 == 1)
    }

    pub(super) fn ranks(&self) -> Ranks {
        let mut so_far = 0;
        let mut before = |word: &u64| {
            so_far += word.count_ones();
            so_far - word.count_ones()
        };
        let segments = self.0.iter();
        Ranks(
            segments
                .map(|words| words.iter().map(&mut before).collect())
                .collect(),
        )
    }

    /// How many documents come before this one, if it is in the set.
    #[inline]
    pub(super) fn rank(&self, (segment, doc): (u16, u32), ranks: &Ranks) -> Option<usize> {
        let (segment, at, bit) = (usize::from(segment), doc as usize / 64, 1 << (doc % 64));
        let word = self.0.get(segment)?.get(at)?;
        (word & bit != 0).then(|| (ranks.0[segment][at] + (word & (bit - 1)).count_ones()) as usize)
    }

    pub(super) fn len(&self) -> usize {
        self.0
            .iter()
            .flatten()
            .map(|word| word.count_ones() as usize)
            .sum()
    }
}
