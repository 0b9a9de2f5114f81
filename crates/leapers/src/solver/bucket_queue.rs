//! A bucket queue: a monotone priority queue for keys that are close to the last one popped.
//!
//! A ring buffer of lists holds the next buckets, and a heap holds the entries beyond its range.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::Result;
use crate::base::memory::{Grow, map_reserve_error};

pub(super) struct BucketQueue<E> {
    /// The index of the last bucket popped.
    current_bucket: u64,
    ring: Vec<Vec<E>>,
    /// One bit for each list of the ring that is not empty.
    occupied: Vec<u64>,
    /// Allocations of emptied lists. Reusing them keeps the ring in the cache.
    free_lists: Vec<Vec<E>>,
    overflow: BinaryHeap<Reverse<(u64, E)>>,
}

impl<E: Copy + Ord> BucketQueue<E> {
    /// The ring has at least `bucket_count` lists.
    pub fn new(bucket_count: usize) -> Self {
        let bucket_count = bucket_count.next_power_of_two().max(64);
        let (ring, occupied) = (vec![Vec::new(); bucket_count], vec![0; bucket_count / 64]);
        Self { current_bucket: 0, ring, occupied, free_lists: Vec::new(), overflow: BinaryHeap::new() }
    }

    #[inline(always)]
    pub fn current_bucket(&self) -> u64 {
        self.current_bucket
    }

    /// `bucket` is not below the current one.
    #[inline(always)]
    pub fn push(&mut self, bucket: u64, entry: E) -> Result<()> {
        debug_assert!(bucket >= self.current_bucket);
        if bucket - self.current_bucket >= self.ring.len() as u64 {
            return self.push_overflow(bucket, entry);
        }
        let slot = bucket as usize & (self.ring.len() - 1);
        let list = &mut self.ring[slot];
        if list.len() == list.capacity() {
            self.occupied[slot / 64] |= 1 << (slot % 64);
            if list.is_empty() {
                *list = self.free_lists.pop().unwrap_or_default();
            }
            list.try_reserve_more(16)?;
        }
        list.push(entry);
        Ok(())
    }

    /// Whether the current bucket has received entries since it was popped.
    #[inline(always)]
    pub fn is_refilled(&self) -> bool {
        !self.ring[self.current_bucket as usize & (self.ring.len() - 1)].is_empty()
    }

    #[cold]
    fn push_overflow(&mut self, bucket: u64, entry: E) -> Result<()> {
        self.overflow.try_reserve(1).map_err(map_reserve_error::<(u64, E), _>(self.overflow.len()))?;
        self.overflow.push(Reverse((bucket, entry)));
        Ok(())
    }

    #[inline]
    pub fn find_min_bucket(&self) -> Option<u64> {
        let (mask, mut offset) = (self.ring.len() - 1, 0);
        let ring_min = loop {
            let slot = (self.current_bucket as usize).wrapping_add(offset) & mask;
            match self.occupied[slot / 64] >> (slot % 64) {
                0 if offset > mask => break None,
                0 => offset += 64 - slot % 64,
                bits => break Some(self.current_bucket + offset as u64 + u64::from(bits.trailing_zeros())),
            }
        };
        let heap_min = self.overflow.peek().map(|Reverse((bucket, _))| *bucket);
        ring_min.into_iter().chain(heap_min).min()
    }

    /// Replaces `entries` with those of the minimum bucket, unordered. Returns false if the queue is empty.
    #[inline]
    pub fn pop_min_bucket(&mut self, entries: &mut Vec<E>) -> Result<bool> {
        self.pop_bucket_up_to(u64::MAX, entries)
    }

    /// As [`BucketQueue::pop_min_bucket`], but a bucket after `last_bucket` stays in the queue.
    #[inline]
    pub fn pop_bucket_up_to(&mut self, last_bucket: u64, entries: &mut Vec<E>) -> Result<bool> {
        let Some(min_bucket) = self.find_min_bucket().filter(|&bucket| bucket <= last_bucket) else { return Ok(false) };
        self.current_bucket = min_bucket;
        let slot = min_bucket as usize & (self.ring.len() - 1);
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        entries.clear();
        if self.ring[slot].capacity() > 0 {
            // An empty list in the ring has capacity 0, which tells `push` to set its bit in `occupied`.
            self.free_lists.push(std::mem::replace(entries, std::mem::take(&mut self.ring[slot])));
        }
        while let Some(&Reverse((bucket, entry))) = self.overflow.peek()
            && bucket == min_bucket
        {
            entries.try_push(entry)?;
            self.overflow.pop();
        }
        Ok(true)
    }

    /// Removes all entries, and retains the allocations.
    pub fn clear(&mut self) {
        for (index, word) in self.occupied.iter_mut().enumerate() {
            while *word != 0 {
                let mut list = std::mem::take(&mut self.ring[index * 64 + word.trailing_zeros() as usize]);
                list.clear();
                self.free_lists.push(list);
                *word &= *word - 1;
            }
        }
        self.overflow.clear();
        self.current_bucket = 0;
    }
}
