//! Who can enter an Eamon adventure, and who is out in another game.

use trapdoor_core::{Floppy, Result};
use trapdoor_eamon::conventions::{has_hall, is_prodos};
use trapdoor_eamon::roster::{self, Member};
use trapdoor_eamon::{DiskSupply, stand_in};

use super::Game;
use crate::launch::Opening;

/// Someone who could set out, and the disk to which they would come home.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub member: Member,
    /// Where they would come from.
    pub origin: String,
    pub home: Floppy,
}

/// A character who is out in some game's autosave.
pub(crate) struct Traveller {
    pub member: Member,
    /// That game's.
    pub title: String,
    is_being_played: bool,
}

impl Game {
    /// Who could play the adventure, the likeliest first.
    pub(crate) fn candidates(&self) -> Result<Vec<Candidate>> {
        let Opening::Adventure { master, adventure } = &self.subject.opening else {
            return Ok(Vec::new());
        };
        let master = master.clone().map(|master| self.disks.latest(master)).transpose()?;
        let is_another =
            |it: &Floppy| master.as_ref().is_none_or(|one| one.label.id != it.label.id);
        let own = Some(adventure.floppy.clone());
        let own = own.filter(|it| is_prodos(&it.disk) && has_hall(&it.disk) && is_another(it));
        let own = own.map(|own| self.disks.latest(own)).transpose()?;
        let stand_in = self.disks.latest(stand_in::disk())?;
        let candidate = |member: Member, home: &Floppy, note: &str| Candidate {
            origin: note.into(),
            member,
            home: home.clone(),
        };
        let (mut all, mut absent) = (Vec::new(), Vec::new());
        let homes = master.iter().map(|master| (master, "from the Master"));
        let homes = homes.chain(own.iter().map(|own| (own, "from this disk's Hall")));
        for (home, note) in homes.chain([(&stand_in, "returning")]) {
            let members = roster::likeliest_first(&home.disk).into_iter();
            all.extend(members.map(|member| candidate(member, home, note)));
            for Traveller { member, title, .. } in self.absentees(home) {
                absent.push(candidate(member, home, &format!("called back from {title}")));
            }
        }
        let mut made = stand_in::ready_made(&self.subject.title);
        let out = self.travellers(&stand_in);
        let known =
            all.iter().map(|other| &other.member).chain(out.iter().map(|other| &other.member));
        let is_taken = |made: &Member| known.clone().any(|other| other.name() == made.name());
        let (name, rest) = (made.name().to_owned(), made.fields[made.name().len()..].to_owned());
        for number in 2.. {
            if !is_taken(&made) {
                break;
            }
            made.fields = format!("{name} {number}{rest}");
        }
        all.push(candidate(made, &stand_in, "ready-made"));
        all.extend(absent);
        Ok(all)
    }

    /// The characters of this game's home who are out in games that nobody is playing.
    pub(crate) fn own_absentees(&self) -> Vec<Traveller> {
        self.policy
            .home_disk(self.driver())
            .into_iter()
            .flat_map(|home| self.absentees(home))
            .collect()
    }

    fn absentees(&self, home: &Floppy) -> Vec<Traveller> {
        self.travellers(home).into_iter().filter(|traveller| !traveller.is_being_played).collect()
    }

    fn travellers(&self, home: &Floppy) -> Vec<Traveller> {
        let saves = self.data.autosaves();
        saves
            .filter(|(_, save)| save.whereabouts.home.as_ref() == Some(&home.label.id))
            .filter_map(|(file, save)| {
                let member = save.whereabouts.away?.member;
                Some(Traveller {
                    member,
                    title: save.title,
                    is_being_played: self.data.is_in_use(&file),
                })
            })
            .filter(|traveller| roster::find(&home.disk, traveller.member.name()).is_none())
            .collect()
    }

    /// Begins the adventure with this character.
    pub(crate) fn embark(&mut self, Candidate { member, home, .. }: Candidate) -> Result<()> {
        let Opening::Adventure { adventure, .. } = &self.subject.opening else { return Ok(()) };
        let (mut adventure, notice) = (adventure.clone(), format!("{} sets out.", member.name()));
        adventure.floppy = self.disks.latest(adventure.floppy)?;
        let (beginning, drives, whereabouts) =
            adventure.set_out(member, self.disks.latest(home)?)?;
        self.tell(notice);
        self.begin_apple(beginning, drives, whereabouts)
    }
}
