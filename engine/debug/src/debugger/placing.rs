//! Sets breakpoints and watchpoints where the machine can stop for them.

use trapdoor_core::{Guest, Result, refuse};

use super::Debugger;
use crate::points::{Breakpoint, Request};

impl Debugger {
    /// Sets a breakpoint, and gives its number and where it has come to lie.
    pub fn add_breakpoint(&mut self, mut request: Request) -> Result<(usize, Request)> {
        request.condition.iter().try_for_each(|condition| self.target().check(condition))?;
        match self.guest() {
            Guest::Fortran(_) if request.is_address => {
                return refuse("FORTRAN has no machine code");
            }
            Guest::Fortran(fortran) => {
                let Some(listing) = self.listing(request.source.as_deref()) else {
                    return refuse("there is no such file; `sources` lists them");
                };
                let lines = fortran.statement_lines(&listing.name);
                let Some(&line) = lines.range(request.place..).next() else {
                    return refuse(format_args!("{} runs nothing from that line on", listing.name));
                };
                (request.source, request.place) = (Some(listing.name.clone()), line);
            }
            Guest::Pdp11(_) => (request.source, request.is_address) = (None, true),
            Guest::Apple(_) if request.place > u16::MAX.into() => {
                return refuse("no line has so high a number");
            }
            Guest::Apple(_) => {}
        }
        let id = self.points.new_id();
        self.points.breakpoints.push(Breakpoint { id, request: request.clone(), passes: (0, 0) });
        Ok((id, request))
    }

    /// Sets a watchpoint, and gives its number.
    pub fn add_watch(&mut self, frame: usize, variable: &str) -> Result<usize> {
        let probe = self.target().probe(frame, variable)?;
        let id = self.points.new_id();
        self.points.watches.push((id, probe));
        Ok(id)
    }

    /// A row for each point, with its number.
    pub(crate) fn point_rows(&self) -> Vec<(usize, String)> {
        let breakpoints =
            self.points.breakpoints.iter().map(|Breakpoint { id, request, .. }| {
                let place = match request.is_address {
                    true => format!("*{}", self.target().show_address(request.place)),
                    false => request.place.to_string(),
                };
                (*id, format!("breakpoint {id} at {place}{request}"))
            });
        let watches = self.points.watches.iter();
        let watches =
            watches.map(|(id, probe)| (*id, format!("watchpoint {id} on {}", probe.name)));
        breakpoints.chain(watches).collect()
    }
}
