//! A bucket queue of nodes, whose lists are linked through one array. Unlike `BucketQueue`, it allocates nothing for
//! each bucket. It is faster than a binary heap.
//!
//! A bucket's nodes leave in reverse order of arrival, whatever their keys, so a square may be expanded again.

use crate::base::Result;
use crate::base::memory::Grow;

/// Node 0 is the start, which is never queued.
const NO_NODE: u32 = 0;

#[derive(Default)]
pub(super) struct NodeQueue {
    /// For each bucket, the index of its latest node.
    heads: Vec<u32>,
    /// One bit for each bucket that is not empty. Words before that of `current_bucket` are 0.
    occupied: Vec<u64>,
    current_bucket: usize,
    max_bucket: usize,
}

impl NodeQueue {
    /// Removes all nodes, and retains the allocations.
    pub fn clear(&mut self) {
        while self.find_min_bucket().is_some() {
            self.remove_head(NO_NODE);
        }
        (self.current_bucket, self.max_bucket) = (0, 0);
    }

    /// Adds a node to `bucket`, or to the current bucket if that is later. Returns the next node in its list, which
    /// the caller stores.
    #[inline(always)]
    pub fn push(&mut self, bucket: usize, node_index: u32) -> Result<u32> {
        let bucket = bucket.max(self.current_bucket);
        if bucket >= self.heads.len() {
            self.grow(bucket)?;
        }
        self.max_bucket = self.max_bucket.max(bucket);
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        Ok(std::mem::replace(&mut self.heads[bucket], node_index))
    }

    #[cold]
    fn grow(&mut self, bucket: usize) -> Result<()> {
        let word_count = (bucket / 64 + 1).next_power_of_two();
        self.occupied.try_grow_to(word_count, 0)?;
        self.heads.try_grow_to(64 * word_count, NO_NODE)
    }

    /// Makes the first bucket with a node the current one. Returns it and its latest node.
    #[inline(always)]
    pub fn find_min_bucket(&mut self) -> Option<(usize, u32)> {
        let mut word_index = self.current_bucket / 64;
        while *self.occupied.get(word_index)? == 0 {
            word_index += 1;
            if word_index > self.max_bucket / 64 {
                return None;
            }
        }
        self.current_bucket = 64 * word_index + self.occupied[word_index].trailing_zeros() as usize;
        Some((self.current_bucket, self.heads[self.current_bucket]))
    }

    /// Removes the latest node of the current bucket. `next_node` is what [`NodeQueue::push`] returned for it.
    #[inline(always)]
    pub fn remove_head(&mut self, next_node: u32) {
        self.heads[self.current_bucket] = next_node;
        self.occupied[self.current_bucket / 64] ^= u64::from(next_node == NO_NODE) << (self.current_bucket % 64);
    }
}
