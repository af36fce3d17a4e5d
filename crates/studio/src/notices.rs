//! What an action has to say. The address that follows it holds a ticket, so only the tab that acted is told.

use std::collections::VecDeque;

use maud::Markup;

/// The name of the ticket in an address. It is no part of the view.
pub const TICKET: &str = "notice";
/// Each is collected at once, unless its tab has been closed.
const MOST_WAITING: usize = 100;

#[derive(Default)]
pub struct Notices(VecDeque<(String, Markup)>);

impl Notices {
    /// Gives its ticket.
    pub fn leave(&mut self, notice: Markup) -> String {
        let ticket = format!("{:x}", fastrand::u64(..));
        self.0.push_front((ticket.clone(), notice));
        self.0.truncate(MOST_WAITING);
        ticket
    }

    pub fn collect(&mut self, ticket: &str) -> Option<Markup> {
        Some(self.0.remove(self.0.iter().position(|(own, _)| own == ticket)?)?.1)
    }
}
