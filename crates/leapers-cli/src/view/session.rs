//! The current document with its history, and the cached results. Each method may run on any thread.
//!
//! An edit takes the history's lock only briefly, and a query runs on a copy of the document. The edit raises a
//! revision, which cancels the queries of the previous one.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use leapers::Search;
use serde_json::{Value, json};

use super::actions::Action;
use super::document::Document;
use super::results::{LayerResult, PathResult};
use crate::error::Result;

/// Each undo step may hold a copy of the board, so a large board gets fewer: this many squares in all.
const MAX_HISTORY_SQUARES: i64 = 1 << 27;
const MAX_UNDO_COUNT: i64 = 200;

pub struct Session {
    history: Mutex<History>,
    /// Of the current document: its revision, and its layer's.
    revision: Arc<AtomicU64>,
    layer_revision: Arc<AtomicU64>,
    layer: ResultCache<LayerResult>,
    path: ResultCache<PathResult>,
}

struct History {
    current: Document,
    undo_stack: Vec<Document>,
    redo_stack: Vec<Document>,
    /// The edits of one gesture, such as a drag, are undone together.
    last_gesture: Option<String>,
}

/// A document, and its revision.
pub struct Snapshot {
    pub document: Document,
    pub revision: u64,
}

/// The latest result, with the revision that it is for.
struct ResultCache<T>(Mutex<Option<(u64, Arc<T>)>>);

impl Session {
    pub fn new(current: Document) -> Self {
        Self {
            history: Mutex::new(History {
                current,
                undo_stack: Vec::new(),
                redo_stack: Vec::new(),
                last_gesture: None,
            }),
            revision: Arc::default(),
            layer_revision: Arc::default(),
            layer: ResultCache(Mutex::default()),
            path: ResultCache(Mutex::default()),
        }
    }

    pub fn take_snapshot(&self) -> Snapshot {
        let history = lock(&self.history);
        Snapshot { document: history.current.clone(), revision: self.revision.load(Relaxed) }
    }

    /// The `DocumentState` of `page/types.js`.
    pub fn describe_state(&self) -> Value {
        let history = lock(&self.history);
        let mut state = history.current.to_json();
        state["revision"] = json!(self.revision.load(Relaxed));
        state["canUndo"] = json!(!history.undo_stack.is_empty());
        state["canRedo"] = json!(!history.redo_stack.is_empty());
        state
    }

    /// After an error, nothing has changed.
    pub fn apply_action(&self, action: Action, gesture: Option<String>) -> Result<()> {
        if !matches!(action, Action::Undo | Action::Redo) {
            return self.edit_document(gesture, action.changes_layer(), |document| action.apply(document));
        }
        let History { current, undo_stack, redo_stack, last_gesture } = &mut *lock(&self.history);
        let (from, to) =
            if matches!(action, Action::Undo) { (undo_stack, redo_stack) } else { (redo_stack, undo_stack) };
        if let Some(document) = from.pop() {
            to.push(std::mem::replace(current, document));
            *last_gesture = None;
            self.revision.fetch_add(1, Relaxed);
            self.layer_revision.store(current.layer_revision, Relaxed);
        }
        Ok(())
    }

    /// Calls `edit` with a copy of the document, and keeps that if it returns true.
    pub fn edit_document(
        &self,
        gesture: Option<String>,
        changes_layer: bool,
        edit: impl FnOnce(&mut Document) -> Result<bool>,
    ) -> Result<()> {
        let history = &mut *lock(&self.history);
        let mut document = history.current.clone();
        if !edit(&mut document)? {
            return Ok(());
        }
        let revision = self.revision.fetch_add(1, Relaxed) + 1;
        if changes_layer {
            document.layer_revision = revision;
            self.layer_revision.store(revision, Relaxed);
        }
        let previous = std::mem::replace(&mut history.current, document);
        if gesture.is_none() || gesture != history.last_gesture {
            let max_count =
                (MAX_HISTORY_SQUARES / (previous.size.rows * previous.size.cols)).min(MAX_UNDO_COUNT) as usize;
            history.undo_stack.push(previous);
            history.undo_stack.drain(..history.undo_stack.len().saturating_sub(max_count));
        }
        history.redo_stack.clear();
        history.last_gesture = gesture;
        Ok(())
    }

    pub fn get_layer(&self, Snapshot { document, .. }: &Snapshot) -> Result<Arc<LayerResult>> {
        self.layer.get_or_compute(document.layer_revision, || {
            LayerResult::compute(document, &create_search(document, &self.layer_revision, document.layer_revision)?)
        })
    }

    pub fn get_path(&self, snapshot: &Snapshot) -> Result<Arc<PathResult>> {
        self.path.get_or_compute(snapshot.revision, || {
            PathResult::compute(&snapshot.document, &self.create_search(snapshot)?)
        })
    }

    /// A search that the next edit cancels.
    pub fn create_search(&self, snapshot: &Snapshot) -> Result<Search> {
        create_search(&snapshot.document, &self.revision, snapshot.revision)
    }
}

/// A search that is cancelled once `current` differs from `revision`.
fn create_search(document: &Document, current: &Arc<AtomicU64>, revision: u64) -> Result<Search> {
    (current.load(Relaxed) == revision).ok_or(leapers::Error::Cancelled)?;
    let (mut search, current) = (document.search.clone(), current.clone());
    search.on_progress(move |_| {
        if current.load(Relaxed) == revision { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    Ok(search)
}

impl<T> ResultCache<T> {
    /// It holds the lock while it computes, so that concurrent requests share one result.
    fn get_or_compute(&self, revision: u64, compute: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut entry = lock(&self.0);
        match entry.as_ref().filter(|entry| entry.0 == revision) {
            Some((_, result)) => Ok(result.clone()),
            None => Ok(entry.insert((revision, Arc::new(compute()?))).1.clone()),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use leapers::{Board, Piece};

    use super::*;

    #[test]
    fn an_edit_cancels_only_the_queries_that_it_supersedes() {
        let search = Search::new(&Board::open(1000, 1000).unwrap(), &Piece::octile()).unwrap();
        let mut document =
            Document::new(search.clone(), search.board().clone().into(), Default::default(), None).unwrap();
        document.set_endpoints(Vec::new(), Vec::new()).unwrap();
        let session = Session::new(document);
        let snapshot = session.take_snapshot();
        let running_search = session.create_search(&snapshot).unwrap();
        session.apply_action(Action::MoveGoal { index: 0, square: (5, 5) }, None).unwrap();
        assert_eq!(running_search.field::<f64>((0, 0), None).unwrap_err(), leapers::Error::Cancelled);
        assert!(session.get_path(&snapshot).is_err_and(|error| error.is_cancellation()));
        assert!(session.get_layer(&snapshot).is_ok());
    }
}
