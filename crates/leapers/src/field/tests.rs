//! The tie-break, and the settings that a field inherits.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::graph::rank_step;
use crate::tests::{ORIGIN, create_search};
use crate::{Board, Error, Move, Square};

#[test]
fn tie_break_applies_its_rules_in_order() {
    for (rule, to_aim, preferred, other) in [
        ("a step along the aim's diagonal", (5, 5), (1, 1), (0, 1)),
        ("a step along the aim's row", (0, 9), (0, 3), (1, 1)),
        ("the shortest step", (4, 5), (0, 1), (1, 1)),
        ("the step that ends nearest to the aim", (2, 7), (1, 2), (2, 1)),
        ("the shortest step without an aim", (0, 0), (1, 0), (1, 1)),
    ] {
        let [preferred_rank, other_rank] =
            [preferred, other].map(|step| rank_step::<i64>(crate::Move::from(step), crate::Move::from(to_aim)));
        assert!(preferred_rank < other_rank, "expected {rule}");
    }
    assert!(rank_step::<i64>(Move::new(1, 2), Move::default()) == rank_step(Move::new(-2, 1), Move::default()));
}

#[test]
fn field_calls_the_callback_of_its_search() {
    let (mut search, is_cancelled) =
        (create_search(&Board::open(2000, 2000).unwrap(), "king"), Arc::new(AtomicBool::new(false)));
    let shared_flag = is_cancelled.clone();
    search.on_progress(
        move |_| if shared_flag.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) },
    );
    let field = search.field::<i32>(&[ORIGIN, Square::new(9, 9)], None).unwrap();
    let mut squares = field.squares().unwrap();
    is_cancelled.store(true, Relaxed);
    assert_eq!(field.squares(), Err(Error::Cancelled));
    assert_eq!(field.step_all(&mut squares), Err(Error::Cancelled));
    assert_eq!(field.nearest_into(&mut vec![0; squares.len()]), Err(Error::Cancelled));
}
