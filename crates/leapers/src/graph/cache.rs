//! The one cache for what is derived from a board and a piece. Threads share it, and an edit invalidates it.
//!
//! Entries are keyed by their type, so a solver adds its own without changing this file. They are of two kinds:
//!
//! | Kind | Used by | After an edit |
//! |---|---|---|
//! | derived data, such as the table of legal moves | all threads at once, read-only | dropped |
//! | a [`Workspace`], such as a search's visited set | one query at a time | told which squares changed |

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::base::{Result, Square};

/// A lock is held for nanoseconds, unless the process forked while another thread held it. After so many attempts, the
/// query proceeds without the cache.
const MAX_LOCK_ATTEMPTS: usize = 64;

/// Memory that a solver reuses between queries. It must hold no reference to the board.
pub(crate) trait Workspace: Any + Send {
    /// Discards whatever depends on `square`, which has been edited.
    fn invalidate(&mut self, _square: Square) {}
}

/// The types of derived data that a graph can hold.
const DERIVED_SLOT_COUNT: usize = 12;

#[derive(Default)]
pub(crate) struct Cache {
    /// Filled in order, under the lock of `idle_workspaces`. Readers take no lock, so contention cannot hide an index.
    derived: [OnceLock<Arc<dyn Any + Send + Sync>>; DERIVED_SLOT_COUNT],
    idle_workspaces: Mutex<Vec<Box<dyn Workspace>>>,
}

impl Cache {
    pub fn get<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.derived.iter().map_while(OnceLock::get).find(|value| value.is::<T>())?.clone().downcast().ok()
    }

    /// The cached value of type `T`, or else the result of `build`, which is then cached.
    pub fn get_or_build<T: Any + Send + Sync>(&self, build: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        let value = Arc::new(build()?);
        if let Some(_guard) = self.try_lock().filter(|_| self.get::<T>().is_none()) {
            let slot = self.derived.iter().find(|slot| slot.get().is_none()).expect("there is a slot for each type");
            slot.get_or_init(|| value.clone());
        }
        Ok(value)
    }

    /// Calls `run` with an idle workspace of type `W`, or a new one, and keeps that for later queries.
    pub fn with_workspace<W: Workspace + Default, R>(&self, run: impl FnOnce(&mut W) -> R) -> R {
        let idle = self.try_lock().and_then(|mut workspaces| {
            let index = workspaces.iter().rposition(|workspace| (&**workspace as &dyn Any).is::<W>())?;
            (workspaces.swap_remove(index) as Box<dyn Any>).downcast::<W>().ok()
        });
        let mut workspace = idle.unwrap_or_default();
        let result = run(&mut workspace);
        if let Some(mut workspaces) = self.try_lock() {
            workspaces.push(workspace);
        }
        result
    }

    pub(super) fn invalidate(&mut self, edited_squares: impl Iterator<Item = Square>) {
        let workspaces = self.idle_workspaces.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.derived = Default::default();
        for square in edited_squares {
            workspaces.iter_mut().for_each(|workspace| workspace.invalidate(square));
        }
    }

    fn try_lock(&self) -> Option<MutexGuard<'_, Vec<Box<dyn Workspace>>>> {
        (0..MAX_LOCK_ATTEMPTS)
            .find_map(|_| self.idle_workspaces.try_lock().inspect_err(|_| std::thread::yield_now()).ok())
    }
}

impl Clone for Cache {
    /// An empty cache, so that a copy of a graph keeps no memory alive and can be edited apart.
    fn clone(&self) -> Self {
        Self::default()
    }
}
