//! The questions that Trapdoor asks, and what each answer does.

use std::path::PathBuf;
use std::rc::Rc;

use trapdoor_machine::KeyWait;

use super::adventure::Candidate;
use super::game::Game;
use super::keeper::Keeper;
use super::launch::Kind;
use super::typing::Stroke;
use super::{Dialog, Launch, Session};
use crate::eamon::library::Entry;
use crate::eamon::roster::Member;
use crate::eamon::{self};
use crate::error::Result;
use crate::replay::Input;
use crate::saves::{Floppy, Home, Left, Save, SaveFile};

#[derive(Clone)]
pub(super) enum Action {
    Close,
    Quit,
    Undo,
    Launch(Box<Launch>),
    Resume(Rc<Save>),
    /// Runs the adventure's own saved game, after going on from the save, if there is one.
    ResumeSavedGame(Option<Rc<Save>>),
    /// Starts over, after putting aside the save, or else the present state.
    Restart(Option<Rc<Save>>),
    Embark(Box<Candidate>),
    CallHome(Member),
    AskForDisk(u8),
    AskForEdition(Vec<Entry>),
    InsertImage(u8, PathBuf),
    Insert(u8, Box<Floppy>),
    Reboot,
    AskForName,
    Save(String),
    AskForSave,
    Load(SaveFile),
    KeepCase(bool),
}

/// The game that `launch` asks for, not yet begun.
pub(super) fn prepare(launch: &Launch, home: Home) -> Result<Game> {
    let mut keeper = Keeper::new(home);
    let known = keeper.home.master()?;
    let subject = launch.resolve(keeper.value(known))?;
    if let Kind::Hall { master, .. } | Kind::Adventure { master: Some(master), .. } = &subject.kind
        && let Err(error) = keeper.home.remember_master(master)
    {
        keeper.note(Err(error));
    }
    Game::new(subject, keeper)
}

impl Session {
    /// Begins the game, or asks what must be known first.
    pub(super) fn welcome(&mut self) -> Result<()> {
        if let Kind::Choice(choices) = &self.game.subject.kind {
            let choice = |(label, launch): &(String, Launch)| {
                (label.clone(), Action::Launch(Box::new(launch.clone())))
            };
            let dialog = Dialog::new("Play which?", choices.iter().map(choice).collect());
            self.dialog = Some(dialog.or_else(Action::Quit));
            return Ok(());
        }
        let save = self.game.claim_autosave()?.filter(Save::is_under_way).map(Rc::new);
        let Some(save) = save else { return self.perform(Action::Restart(None)) };
        let mut choices = Vec::new();
        if save.wait == Some(KeyWait::Prompt) && save.quest.saved_on.is_some() {
            choices.push((
                "Resume the saved game".into(),
                Action::ResumeSavedGame(Some(save.clone())),
            ));
        }
        choices.push(("Go on where you left off".into(), Action::Resume(save.clone())));
        choices.push((restart_label(save.quest.traveller()), Action::Restart(Some(save.clone()))));

        // A script expects the start, unless that would strand a character or follow a crash.
        let is_script = self.settings.piped && save.left != Left::Cut && save.quest.away.is_none();
        let is_new = self.settings.new || self.game.subject.options.restore.is_some();
        if is_new || is_script && !self.settings.resume {
            let is_worth_keeping = save.left != Left::InputEnded || save.quest.away.is_some();
            return self.perform(Action::Restart(Some(save).filter(|_| is_worth_keeping)));
        }
        if self.settings.resume || self.settings.piped {
            self.notify("Going on where you left off; --new starts afresh.");
            return self.perform(choices.swap_remove(0).1);
        }
        self.game.restore(&save).unwrap_or_default();
        self.game.keeper.has_begun = false;
        self.dialog = Some(Dialog::new("A game is in progress", choices).or_else(Action::Quit));
        Ok(())
    }

    pub(super) fn open_menu(&mut self) {
        let game = &self.game;
        let mut choices = vec![("Back to the game", Action::Close)];
        if game.wait == Some(KeyWait::Prompt) && game.ledger.quest.saved_on.is_some() {
            choices.push(("Resume the saved game", Action::ResumeSavedGame(None)));
        }
        choices.extend([
            ("Undo a turn", Action::Undo),
            ("Save in a slot", Action::AskForName),
            ("Load a slot", Action::AskForSave),
        ]);
        if game.guest.apple().is_some() {
            let keeps = self.typing.keeps_case;
            choices.extend([
                ("Swap the disk in drive 1", Action::AskForDisk(1)),
                ("Swap the disk in drive 2", Action::AskForDisk(2)),
                ("Reboot", Action::Reboot),
                (
                    if keeps { "Type in capitals" } else { "Type small letters" },
                    Action::KeepCase(!keeps),
                ),
            ]);
        }
        let mut choices: Vec<_> =
            choices.into_iter().map(|(label, act)| (label.into(), act)).collect();
        for (member, title) in game.home_disk().map(|home| game.absentees(home)).unwrap_or_default()
        {
            choices.push((
                format!("Call {} back from {title}", member.name()),
                Action::CallHome(member),
            ));
        }
        choices.push((restart_label(game.ledger.quest.traveller()), Action::Restart(None)));
        choices.push(("Quit".into(), Action::Quit));
        self.dialog = Some(Dialog::new("Menu", choices));
    }

    /// Offers the adventures, if the Hall is asking for one.
    pub(super) fn offer_adventures(&mut self) {
        if !self.game.hall_is_asking() {
            return;
        }
        if !matches!(self.game.subject.kind, Kind::Hall { offers: true, .. }) {
            if !self.settings.piped {
                self.notify("To swap the disk, open the menu.");
            }
            return;
        }
        let own = self.game.ledger.drives.in_drive(1).and_then(|f| eamon::start_program(&f.disk));
        let titles = self.game.library().titles().into_iter();
        let titles = titles.filter(|title| Some(&title.editions[0].title) != own.as_ref());
        let piped = self.settings.piped;
        let others = titles.map(|title| match &title.editions[..] {
            [_, _, ..] if !piped => (title.label, Action::AskForEdition(title.editions)),
            _ => (title.label, Action::InsertImage(1, title.editions[0].path.clone())),
        });
        let own = own.iter().map(|title| (format!("{title} (on the Master)"), Action::Close));
        self.dialog = Some(Dialog::new("Which adventure?", own.chain(others).collect()));
    }

    fn disk_dialog(&mut self, drive: u8) -> Dialog {
        let mut own = self.game.ledger.drives.disks.clone();
        let save_disk = self.game.save_disk();
        if self.game.ledger.drives.get(&save_disk.label.id).is_none() {
            own.push(save_disk);
        }
        let entries = self.game.library().entries.iter();
        let others =
            entries.filter(|e| own.iter().all(|f| f.label.image.as_ref() != Some(&e.path)));
        let others = others.map(|entry| {
            let label = format!("{}  {}", entry.file_name(), entry.title);
            (label, Action::InsertImage(drive, entry.path.clone()))
        });
        let own =
            own.iter().map(|f| (f.label.name.clone(), Action::Insert(drive, Box::new(f.clone()))));
        let dialog =
            Dialog::new(format!("Disk for drive {drive} (or a path)"), own.chain(others).collect());
        fn typed<const DRIVE: u8>(path: &str) -> Option<(String, Action)> {
            let path = path.trim_matches(['\'', '"']);
            let home = path.strip_prefix("~/").zip(std::env::home_dir());
            let path = home.map_or_else(|| path.into(), |(rest, home)| home.join(rest));
            let label = format!("Open {}", path.display());
            path.is_file().then_some((label, Action::InsertImage(DRIVE, path)))
        }
        dialog.or_typed(if drive == 1 { typed::<1> } else { typed::<2> })
    }

    fn saves(&self) -> Vec<SaveFile> {
        self.game.keeper.locker.as_ref().map(|locker| locker.others()).unwrap_or_default()
    }

    pub(super) fn perform(&mut self, action: Action) -> Result<()> {
        self.dialog = None;
        match action {
            Action::Close => {}
            Action::Quit => self.is_leaving = true,
            Action::Undo => {
                let undone = self.game.undo();
                self.notify(if undone { "One turn undone." } else { "There is nothing to undo." });
                if undone {
                    self.jumped("one turn undone");
                }
            }
            Action::Launch(launch) => {
                self.game = prepare(&launch, self.game.keeper.home.clone())?;
                self.welcome()?;
            }
            Action::Resume(save) => {
                self.game.restore(&save)?;
                self.jumped("");
            }
            Action::ResumeSavedGame(save) => {
                save.map_or(Ok(()), |save| self.game.restore(&save))?;
                self.game.mark_turn();
                let line = self.game.ready_saved_game().unwrap_or_default();
                line.bytes()
                    .rev()
                    .for_each(|code| self.typing.queue.push_front(Stroke::Code(code)));
            }
            Action::Restart(save) => self.restart(save.as_deref())?,
            Action::Embark(candidate) => self.game.embark(*candidate)?,
            Action::CallHome(member) => self.change(|game| {
                game.call_home(&member);
                Ok(())
            })?,
            Action::AskForDisk(drive) => self.dialog = Some(self.disk_dialog(drive)),
            Action::AskForEdition(editions) => {
                let choice =
                    |entry: &Entry| (entry.file_name(), Action::InsertImage(1, entry.path.clone()));
                self.dialog =
                    Some(Dialog::new("Which edition?", editions.iter().map(choice).collect()));
            }
            Action::InsertImage(drive, path) => {
                self.change(|game| game.swap(drive, Floppy::read(&path)?))?
            }
            Action::Insert(drive, floppy) => self.change(|game| game.swap(drive, *floppy))?,
            Action::Reboot => {
                self.game.mark_turn();
                self.game.ledger.reply.clear();
                self.game.give(Input::Reboot);
                self.typing.start_line();
            }
            Action::AskForName => {
                let slots = self.saves().into_iter().filter(SaveFile::is_slot);
                let choice =
                    |s: SaveFile| (format!("Replace {}", s.name()), Action::Save(s.name().into()));
                let typed =
                    |name: &str| Some((format!("Save as {name}"), Action::Save(name.into())));
                self.dialog =
                    Some(Dialog::new("Type a name", slots.map(choice).collect()).or_typed(typed));
            }
            Action::Save(name) => {
                self.game.save_as(&name)?;
                self.notify(format!("Saved as {name}."));
            }
            Action::AskForSave => {
                let choice = |s: SaveFile| (format!("{}  {}", s.name(), s.time()), Action::Load(s));
                let choices: Vec<_> = self.saves().into_iter().map(choice).collect();
                let title = if choices.is_empty() { "Nothing is saved yet" } else { "Load which?" };
                self.dialog = Some(Dialog::new(title, choices));
            }
            Action::Load(file) => {
                self.game.load(&file)?;
                self.notify(format!(
                    "Loaded {}; the game before it is kept as \"earlier\".",
                    file.name()
                ));
                self.jumped(&format!("loaded {}", file.name()));
            }
            Action::KeepCase(keeps) => self.typing.keeps_case = keeps,
        }
        Ok(())
    }

    /// Makes a change that can be undone, and saves it.
    fn change(&mut self, change: impl FnOnce(&mut Game) -> Result<()>) -> Result<()> {
        self.game.mark_turn();
        change(&mut self.game)?;
        self.save(Left::Cut);
        Ok(())
    }

    fn restart(&mut self, save: Option<&Save>) -> Result<()> {
        match save {
            Some(save) => self.game.put_aside(save, None)?,
            None => self.game.put_aside_present(None)?,
        }
        self.typing.start_line();
        self.game.scrollback.replace(b"");
        self.game.begin_afresh()?;
        let away = self.game.home_disk().map(|home| self.game.absentees(home)).unwrap_or_default();
        if let (Some((member, title)), Kind::Hall { .. }) = (away.first(), &self.game.subject.kind)
        {
            self.notify(format!("{} is out in {title}; the menu calls them back.", member.name()));
        }
        let candidates = self.game.candidates()?.into_iter();
        let mut choices: Vec<_> =
            candidates.map(|c| (c.label.clone(), Action::Embark(Box::new(c)))).collect();
        match choices.len() {
            0 => Ok(()),
            _ if self.settings.piped => self.perform(choices.swap_remove(0).1),
            _ => {
                self.game.keeper.has_begun = false;
                let title = format!("Who enters {}?", self.game.subject.title);
                self.dialog = Some(Dialog::new(title, choices).or_else(Action::Quit));
                Ok(())
            }
        }
    }
}

fn restart_label(traveller: Option<&str>) -> String {
    match traveller {
        Some(name) => format!("Abandon the adventure; get {name} back"),
        None => "Start afresh".into(),
    }
}
