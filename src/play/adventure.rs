//! An Eamon character's way from home to an adventure and back.

use trapdoor_machine::KeyWait;
use trapdoor_machine::disk::Disk;
use trapdoor_machine::disk::dos33::{self, FileType, Name};

use super::game::Game;
use super::keeping::in_drive_one;
use super::launch::Kind;
use crate::eamon::roster::{self, Member};
use crate::eamon::{self, Command, Quest, Request, guild, look_ahead};
use crate::error::{Error, Result};
use crate::replay::Beginning;
use crate::saves::{self, Floppy, Save, SaveFile};

/// Someone who could set out, and the disk to which they would come home.
#[derive(Clone)]
pub(super) struct Candidate {
    pub label: String,
    member: Member,
    home: Floppy,
}

impl Game {
    /// Who could play the adventure, the likeliest first.
    pub(super) fn candidates(&mut self) -> Result<Vec<Candidate>> {
        let Kind::Adventure { master, .. } = &self.subject.kind else { return Ok(Vec::new()) };
        let master = master.clone().map(|master| self.keeper.fetch(master)).transpose()?;
        let guild = self.keeper.fetch(guild::disk())?;
        let candidate = |member: Member, home: &Floppy, note: &str| Candidate {
            label: format!("{}, {note}", member.summary()),
            member,
            home: home.clone(),
        };
        let (mut all, mut absent) = (Vec::new(), Vec::new());
        let homes = master.iter().map(|master| (master, "from the Master"));
        for (home, note) in homes.chain([(&guild, "returning")]) {
            let mut members = roster::read(&home.disk);
            let latest = eamon::first_line(&home.disk, eamon::VISITOR);
            members.sort_by_key(|member| Some(member.name()) != latest.as_deref());
            all.extend(members.into_iter().map(|member| candidate(member, home, note)));
            for (member, title) in self.absentees(home) {
                absent.push(candidate(member, home, &format!("called back from {title}")));
            }
        }
        let mut made = guild::ready_made(&self.subject.title);
        let out = self.travellers(&guild, |_| true);
        let known = all.iter().map(|other| &other.member).chain(out.iter().map(|(other, _)| other));
        let is_taken = |made: &Member| known.clone().any(|other| other.name() == made.name());
        let (name, rest) = (made.name().to_owned(), made.fields[made.name().len()..].to_owned());
        for number in 2.. {
            if !is_taken(&made) {
                break;
            }
            made.fields = format!("{name} {number}{rest}");
        }
        all.push(candidate(made, &guild, "ready-made"));
        all.extend(absent);
        Ok(all)
    }

    /// The characters of this home who are out in games that nobody is playing, each with the game's title.
    pub(super) fn absentees(&self, home: &Floppy) -> Vec<(Member, String)> {
        self.travellers(home, |file| !file.is_in_use())
    }

    fn travellers(&self, home: &Floppy, counts: fn(&SaveFile) -> bool) -> Vec<(Member, String)> {
        let files = self.keeper.home.saves().into_iter();
        files
            .filter(|file| file.kind == saves::Kind::Autosave && counts(file))
            .filter_map(|file| saves::read::<Save>(&file.path).ok()?.value)
            .filter(|save| save.quest.home.as_ref() == Some(&home.label.id))
            .filter_map(|save| Some((save.quest.away?.member, save.title)))
            .filter(|(member, _)| roster::find(&home.disk, member.name()).is_none())
            .collect()
    }

    /// Does as the Hall does: blanks the character's record, hands them over and runs the adventure.
    pub(super) fn embark(&mut self, Candidate { mut member, home, .. }: Candidate) -> Result<()> {
        let Kind::Adventure { floppy, program, .. } = &self.subject.kind else { return Ok(()) };
        let beginning = Beginning::Run(program.clone());
        let mut adventure = self.keeper.fetch(floppy.clone())?;
        let mut home = self.keeper.fetch(home)?;
        let mut hand_over = || {
            member.record = roster::enrol(&mut home.disk, &member)?;
            roster::strike(&mut home.disk, member.name())?;
            roster::hand_over(&mut adventure.disk, &member)
        };
        hand_over()
            .map_err(|cause| Error::new(format_args!("cannot hand over a character: {cause}")))?;

        let mut quest = Quest { home: Some(home.label.id.clone()), ..Quest::default() };
        self.keeper.tell(format!("{} sets out.", member.name()));
        quest.set_out(member);
        quest.first_disk = Some(adventure.label.id.clone());
        quest.last_disk = quest.first_disk.clone();
        let mut drives = in_drive_one(Some(adventure));
        drives.put(home);
        self.begin(beginning, self.subject.options.clone(), drives, quest)
    }

    /// Follows the disk commands that the machine gave.
    pub(super) fn follow(&mut self, lines: &[String]) {
        for command in lines.iter().filter_map(|line| Command::parse(line)) {
            let drive = usize::from(command.option('D') == Some(2));
            self.ledger.quest.observe(&command, self.ledger.drives.inserted[drive].as_deref());
        }
    }

    /// Sees that a character whose adventure is over is on the roster, and that the roster is sound.
    pub(super) fn receive(&mut self) {
        let Some(before) = self.home_disk().map(|home| home.disk.clone()) else { return };
        let ending = self.ledger.quest.take_ending();
        self.change_home(|disk| {
            roster::mend(disk, &before)?;
            let missing = ending.flatten().filter(|due| roster::find(disk, due.name()).is_none());
            missing.map_or(Ok(()), |member| roster::enrol(disk, &member).map(drop))
        });
    }

    /// Whether the Hall is asking for an adventure, and still has the Master in the drive.
    pub(super) fn hall_is_asking(&self) -> bool {
        let asks = matches!(Request::in_text(&self.ledger.reply),
            Some(Request::Adventure(words)) if words.contains("WITH ADVENTURE"));
        asks && self.ledger.drives.in_drive(1).is_some_and(|floppy| eamon::is_master(&floppy.disk))
    }

    /// The Hall has blanked a record, and only its variables know the character. A trial hand-over shows who it is.
    pub(super) fn see_off(&mut self) {
        let mut trial = self.guest.clone();
        let mut disk = dos33::empty_disk();
        let name = eamon::high_ascii("TRIAL\r");
        let made =
            dos33::write_file(&mut disk, &Name::new(eamon::NAME_FILE), FileType::Text, 0, &name);
        let (Ok(()), Some(apple)) = (made, trial.apple_mut()) else { return };
        apple.insert_disk(1, disk);
        let keys: &[u8] = if self.wait == Some(KeyWait::Line) { b"C\r" } else { b"C" };
        let trial =
            keys.iter().fold(trial, |trial, &key| look_ahead(trial, key, |c| c.verb == "RUN").0);
        let Some(member) = trial.apple().and_then(|apple| roster::handed_over(apple.disk(1)?))
        else {
            return;
        };
        let stranded = self.ledger.quest.away.take().map(|away| away.member);
        if let Some(stranded) = stranded.filter(|other| other.name() != member.name()) {
            self.call_home(&stranded);
        }
        self.ledger.quest.home = self.ledger.drives.inserted[0].clone();
        self.ledger.quest.set_out(member);
        // The disks of earlier adventures need not be in every save.
        let (drives, keeper) = (&mut self.ledger.drives, &self.keeper);
        let inserted = drives.inserted.clone();
        drives
            .disks
            .retain(|f| inserted.contains(&Some(f.label.id.clone())) || !keeper.is_shared(f));
    }

    /// Before a key after which the adventure writes its character home: clears the record that it will use, and sees
    /// that it can delete the file which the Hall would have left.
    pub(super) fn make_room(&mut self, key: u8) {
        let (trial, commands) =
            look_ahead(self.guest.clone(), key, |command| command.verb == "RUN");
        if commands.iter().any(|command| command.is("DELETE", eamon::VISITOR)) {
            self.name_visitor();
        }
        let write = commands.iter().find(|command| command.is("WRITE", roster::FILE));
        let Some(record) = write.and_then(|write| write.option('R')).filter(|&r| r > 0) else {
            return;
        };
        if let Some(coming) = trial.apple().and_then(|apple| roster::member(apple.disk(1)?, record))
        {
            self.change_home(|disk| roster::make_room(disk, record, coming.name()));
        }
    }

    fn name_visitor(&mut self) {
        let Some(away) = &self.ledger.quest.away else { return };
        let text = eamon::high_ascii(&format!("{}\r{}\r", away.member.name(), away.member.record));
        self.change_home(|disk| {
            if eamon::has_file(disk, eamon::VISITOR) {
                return Ok(());
            }
            dos33::write_file(disk, &Name::new(eamon::VISITOR), FileType::Text, 0, &text)
        });
    }

    pub(super) fn call_home(&mut self, member: &Member) {
        self.change_home(|disk| roster::enrol(disk, member).map(drop));
        self.keeper.tell(format!("{} is back home, as at setting out.", member.name()));
    }

    pub(super) fn home_disk(&self) -> Option<&Floppy> {
        self.ledger.drives.get(self.ledger.quest.home.as_ref()?)
    }

    fn change_home(&mut self, change: impl FnOnce(&mut Disk) -> Result<(), dos33::Error>) {
        self.read_drives();
        let Some(mut home) = self.home_disk().cloned() else { return };
        if let Err(cause) = change(&mut home.disk) {
            return self.keeper.tell(format!("Cannot write to the Master: {cause}"));
        }
        match self.ledger.drives.drive_of(&home.label.id) {
            Some(drive) if self.home_disk() != Some(&home) => self.insert(drive, home),
            _ => self.ledger.drives.put(home),
        }
    }

    /// Puts in the disk with the adventure's own saved game, and gives the line that resumes it.
    pub(super) fn ready_saved_game(&mut self) -> Option<String> {
        let floppy = self.ledger.drives.get(self.ledger.quest.saved_on.as_ref()?)?.clone();
        // A save disk that the game formatted starts with whatever INIT put on it.
        let program = match dos33::greeting(&floppy.disk) {
            Some(greeting) if floppy.label.image.is_none() => greeting.name.to_ascii(),
            _ => "MAIN PGM".to_owned(),
        };
        self.insert(1, floppy);
        Some(format!("RUN {program}\r"))
    }
}
