//! Allocation that fails with an error in place of an abort. It is for whatever grows with the board or the path;
//! all else uses plain `Vec`.

use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::error::{Error, Result};

const HUGE_PAGE: usize = 2 << 20;
pub(crate) const CACHE_LINE: usize = 64;

/// Zeroed memory that starts on a cache line.
pub(crate) struct Buffer<T> {
    store: Store<T>,
    offset: usize,
    len: usize,
}

enum Store<T> {
    Heap(Vec<T>),
    /// Huge pages make fresh memory several times cheaper to touch, and only a mapping can ask for them.
    Mapped(MmapMut),
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        if bytes < HUGE_PAGE {
            let vec: Vec<T> = try_zeroed(len + CACHE_LINE / size_of::<T>())?;
            let offset = vec.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
            return Ok(Self { store: Store::Heap(vec), offset, len });
        }
        let pages = bytes.div_ceil(HUGE_PAGE) + 1;
        let map = MmapMut::map_anon(pages.saturating_mul(HUGE_PAGE)).map_err(|_| create_allocation_error::<T>(len))?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let offset = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        Ok(Self { store: Store::Mapped(map), offset, len })
    }

    pub fn from_slice(values: &[T]) -> Result<Self> {
        let mut copy = Self::zeroed(values.len())?;
        copy.copy_from_slice(values);
        Ok(copy)
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        match &self.store {
            Store::Heap(vec) => &vec[self.offset..][..self.len],
            Store::Mapped(map) => bytemuck::cast_slice(&map[self.offset..][..self.len * size_of::<T>()]),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.store {
            Store::Heap(vec) => &mut vec[self.offset..][..self.len],
            Store::Mapped(map) => bytemuck::cast_slice_mut(&mut map[self.offset..][..self.len * size_of::<T>()]),
        }
    }
}

/// Makes the system provide the memory of `values` now, by writing 0 to one byte of each page.
pub(crate) fn fault_in_pages<T: Pod>(values: &mut [T]) {
    const PAGE_SIZE: usize = 4096;
    bytemuck::cast_slice_mut::<T, u8>(values)
        .iter_mut()
        .step_by(PAGE_SIZE)
        .for_each(|byte| *byte = std::hint::black_box(0));
}

/// Starts to load `values[range]` into the cache. The range may extend past the slice.
#[inline(always)]
pub(crate) fn prefetch_range<T>(values: &[T], range: Range<usize>) {
    let indices = range.clone().step_by((CACHE_LINE / size_of::<T>()).max(1));
    indices.chain([range.end - 1]).for_each(|index| prefetch_index::prefetch_index(values, index));
}

fn create_allocation_error<T>(len: usize) -> Error {
    Error::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) }
}

/// The growing methods of `Vec`, made fallible.
pub(crate) trait Grow<T> {
    fn try_reserve_more(&mut self, additional: usize) -> Result<()>;
    fn try_push(&mut self, item: T) -> Result<()>;
    /// Lengthens to `len` with copies of `value`. Never shortens.
    fn try_grow_to(&mut self, len: usize, value: T) -> Result<()>
    where
        T: Clone;
}

impl<T> Grow<T> for Vec<T> {
    #[inline]
    fn try_reserve_more(&mut self, additional: usize) -> Result<()> {
        self.try_reserve(additional).map_err(|_| create_allocation_error::<T>(self.len().saturating_add(additional)))
    }

    #[inline]
    fn try_push(&mut self, item: T) -> Result<()> {
        if self.len() == self.capacity() {
            self.try_reserve_more(1)?;
        }
        self.push(item);
        Ok(())
    }

    #[inline]
    fn try_grow_to(&mut self, len: usize, value: T) -> Result<()>
    where
        T: Clone,
    {
        if len > self.len() {
            self.try_reserve_more(len - self.len())?;
            self.resize(len, value);
        }
        Ok(())
    }
}

pub(crate) fn try_filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut vec = Vec::new();
    vec.try_grow_to(len, value)?;
    Ok(vec)
}

/// Unlike [`try_filled`], it leaves large memory untouched until it is used.
pub(crate) fn try_zeroed<T: Pod>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| create_allocation_error::<T>(len))
}

pub(crate) fn try_collect<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let (mut items, mut vec) = (items.into_iter(), Vec::new());
    vec.try_reserve_more(items.size_hint().0)?;
    items.try_for_each(|item| vec.try_push(item))?;
    Ok(vec)
}

/// The error for a collection of `len` items that could not grow.
pub(crate) fn map_reserve_error<T, E>(len: usize) -> impl FnOnce(E) -> Error {
    move |_| create_allocation_error::<T>(2 * len)
}
