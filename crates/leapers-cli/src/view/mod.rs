//! The server behind `leapers view`. It holds the board and computes every result; the page, in `page/`, only draws.
//!
//! | Module | Job |
//! |---|---|
//! | `server` | HTTP: the token, the limits and the routes |
//! | `session` | the current document, its undo history, and the cancellation of superseded queries |
//! | `document`, `actions` | a board with its piece and endpoints; the edits to it |
//! | `input`, `export` | reads uploads and contest inputs; writes the board and its command |
//! | `results`, `frame`, `replay` | the layer and the path; their visible part; the steps of the search |

mod actions;
mod document;
mod export;
mod frame;
mod input;
mod replay;
mod results;
mod server;
mod session;

pub use document::Document;
pub use export::FileArguments;
pub use input::read_input;
pub use server::Server;
