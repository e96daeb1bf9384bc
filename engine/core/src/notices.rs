//! What the user has not been told yet.

use std::cell::RefCell;
use std::rc::Rc;

/// A queue of sentences for the user. Copies share it, so that any part can add to it and the front end sees all in order.
#[derive(Clone, Default)]
pub struct Notices(Rc<RefCell<Vec<String>>>);

impl Notices {
    /// Adds one, unless it is waiting already.
    pub fn tell(&self, notice: impl Into<String>) {
        let (notice, mut waiting) = (notice.into(), self.0.borrow_mut());
        if !waiting.contains(&notice) {
            waiting.push(notice);
        }
    }

    /// Adds several.
    pub fn tell_all(&self, notices: impl IntoIterator<Item = String>) {
        notices.into_iter().for_each(|notice| self.tell(notice));
    }

    /// Whether none is waiting.
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// Hands over all that are waiting.
    pub fn take(&self) -> Vec<String> {
        self.0.take()
    }
}
