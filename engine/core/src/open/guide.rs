//! What is known of a FORTRAN game that helps its player.

use trapdoor_interp::fortran::Fortran;

/// For a game whose recipe names no room: the variable that holds it in each family, and one by which that family is known.
const USUAL_ROOMS: [(&str, &str); 4] =
    [("HERE", "WINNER"), ("ROOM", "LROOM"), ("LOC", "OLDLOC"), ("LOC", "LOLD")];
/// What those families count.
const USUAL_FACTS: [(&str, &str); 3] =
    [("Score", "RWSCOR"), ("Moves", "MOVES"), ("Turns", "TURNS")];

/// It is empty for any other program.
#[derive(Clone, Debug, Default)]
pub struct Guide {
    /// The variable that holds the player's room.
    pub room: Option<String>,
    /// Numbers to show beside the game: what each is called, and its variable.
    pub facts: Vec<(String, String)>,
    /// Each correction that was made to the sources.
    pub errata: Vec<String>,
}

impl Guide {
    /// Fills in what the recipe left open. The error is a variable that it names and the program lacks.
    pub(super) fn completed(mut self, machine: &Fortran) -> Result<Self, String> {
        let mut named = self.room.iter().chain(self.facts.iter().map(|(_, variable)| variable));
        if let Some(missing) = named.find(|name| !machine.has_integer(name)) {
            return Err(format!("the recipe names {missing}, which is no integer of the program"));
        }
        let fits =
            |(room, sign): &(&str, &str)| machine.has_integer(room) && machine.has_integer(sign);
        self.room = self.room.or_else(|| USUAL_ROOMS.into_iter().find(fits).map(|it| it.0.into()));
        if self.room.is_some() && self.facts.is_empty() {
            let usual = USUAL_FACTS.into_iter().filter(|(_, name)| machine.has_integer(name));
            self.facts = usual.map(|(label, name)| (label.into(), name.into())).collect();
        }
        Ok(self)
    }

    /// The errata as a transcript has them, ahead of all that the game prints.
    pub fn errata_in_full(&self) -> String {
        let lines: String = self.errata.iter().map(|erratum| format!("  {erratum}\n")).collect();
        if lines.is_empty() {
            lines
        } else {
            format!("Errata (--as-shipped omits them):\n{lines}\n")
        }
    }

    /// What a player is shown in their place.
    pub fn errata_in_brief(&self) -> String {
        match self.errata.len() {
            0 => String::new(),
            1 => "[1 erratum applied; see the menu.]\n".into(),
            count => format!("[{count} errata applied; see the menu.]\n"),
        }
    }
}
