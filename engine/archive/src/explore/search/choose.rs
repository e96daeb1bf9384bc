//! What to type next.

use super::phrases::{ANSWERS, KEYS, ODD, TAKING, is_leaving, join};
use super::{Search, any};
use crate::explore::learn::words_in;
use crate::explore::play::{Thing, Typed};

const AMOUNTS: [&str; 7] = ["1", "3", "5", "10", "100", "1000", "5000"];
const JOINTS: [&str; 6] = ["TO", "IN", "FROM", "ON", "WITH", "AT"];
/// A line of the most keys that Applesoft takes.
const LONGEST_LINE: usize = 239;

impl Search {
    pub(super) fn name(&self, thing: Thing) -> &[u8] {
        thing.name(&self.player.now.driver.guest)
    }

    /// The first of these verbs that the game knows, with a thing.
    pub(super) fn order(&self, verbs: &[&'static str], thing: Option<Thing>) -> Option<Typed> {
        Some(join(self.words.verb(verbs)?, thing.map_or(&[], |thing| self.name(thing))))
    }

    pub(super) fn attack(&self) -> Option<Typed> {
        self.order(&["ATTACK", "KILL", "FIGHT", "HIT"], Some(*self.sight.foes.first()?))
    }

    /// For a prompt that takes no commands, or only keys.
    pub(super) fn answer(&mut self) -> Typed {
        let prompt = &self.prompts[self.walk.place.prompt];
        let (takes_line, known) = (prompt.takes_line, prompt.answers.any(&mut self.dice).cloned());
        let roll = self.dice.u32(..100);
        let dice = &mut self.dice;
        match (known, roll) {
            (Some(known), ..55) => known,
            (Some(known), ..85) if !takes_line => known,
            (_, ..93) if !takes_line => [*any(dice, KEYS).unwrap_or(&b' ')].into(),
            _ if !takes_line => [dice.u8(b' '..=b'Z')].into(),
            _ => match dice.u32(..100) {
                ..35 => self.noun(),
                35..50 => dice.u32(1..9).to_string().as_bytes().into(),
                50..65 => any(dice, &ANSWERS).map_or(&[][..], |it| it.as_bytes()).into(),
                65..75 => self.odd(),
                75..85 => self.direction(),
                _ => self.any_command(),
            },
        }
    }

    fn odd(&mut self) -> Typed {
        match self.chance(2) {
            true => [b'Q'; LONGEST_LINE].into(),
            false => any(&mut self.dice, &ODD).map_or(&[][..], |it| it.as_bytes()).into(),
        }
    }

    /// A word of what the game has said lately.
    pub(super) fn word_in_view(&mut self) -> Option<Typed> {
        let is_old = self.chance(70);
        let scene = self.walk.place.scene.as_deref().filter(|_| is_old && !self.sight.is_known);
        let text = scene.unwrap_or(&self.player.now.driver.dialogue.reply);
        let words: Vec<_> = words_in(text).filter(|word| word.len() > 2).collect();
        let mut draws = (0..6)
            .filter_map(|_| Some(any(&mut self.dice, &words)?.to_ascii_uppercase()))
            .peekable();
        let first = draws.peek().cloned();
        draws.find(|word| self.sight.is_known || self.words.knows(word)).or(first).map(Typed::from)
    }

    /// Mostly something at hand.
    pub(super) fn noun(&mut self) -> Typed {
        if !self.sight.is_known
            && let Some(noun) = self.guessed_noun()
        {
            return noun;
        }
        for _ in 0..4 {
            let (sight, dice) = (&self.sight, &mut self.dice);
            let thing = match dice.u32(..100) {
                ..30 => any(dice, &sight.lying),
                30..55 => any(dice, &sight.held),
                55..70 => any(dice, &sight.hidden),
                70..82 => any(dice, &sight.others),
                82..92 => any(dice, &sight.foes),
                92..94 => return self.word_in_view().unwrap_or_default(),
                _ => break,
            };
            if let Some(&thing) = thing {
                return self.name(thing).into();
            }
        }
        let list =
            if self.words.nouns.all.is_empty() { &self.words.verbs } else { &self.words.nouns };
        list.any(&mut self.dice).cloned().unwrap_or_default()
    }

    fn verb(&mut self) -> Typed {
        let (words, dice) = (&self.words, &mut self.dice);
        for _ in 0..8 {
            let lucky = words.lucky.any(dice).and_then(|it| it.split(|&byte| byte == b' ').next());
            let verb = match lucky.filter(|verb| dice.bool() && words.verbs.has(verb)) {
                Some(verb) => Some(verb.into()),
                None => words.verbs.any(dice).cloned(),
            };
            if let Some(verb) = verb.filter(|verb| words.is_affordable(verb, dice)) {
                return verb;
            }
        }
        b"LOOK"[..].into()
    }

    pub(super) fn direction(&mut self) -> Typed {
        self.words.directions.any(&mut self.dice).cloned().unwrap_or_else(|| self.verb())
    }

    /// A way on, if possible to where the search has been least.
    fn way_on(&mut self) -> Typed {
        let (room, roll) = (self.walk.place.room, self.dice.u32(..100));
        let open: Vec<_> = self.atlas.open_exits(room, !self.findings.has_home()).collect();
        if let Some(exit) = any(&mut self.dice, &open).filter(|_| roll < 50) {
            let is_it = |word: &&Typed| {
                exit.names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()))
            };
            if let Some(word) = self.words.directions.all.iter().find(is_it) {
                return word.clone();
            }
        }
        let ways = &self.atlas.rooms[room].ways;
        let draws = (0..2).filter_map(|_| any(&mut self.dice, ways));
        let way = draws.min_by_key(|way| self.atlas.rooms[way.to].visits).filter(|_| roll < 88);
        way.map(|way| way.typed.clone()).unwrap_or_else(|| self.direction())
    }

    /// A command about what is at hand, or one that the program is known to look for.
    pub(super) fn any_command(&mut self) -> Typed {
        let roll = self.dice.u32(..100);
        let list = if roll < 12 { &self.words.phrases } else { &self.words.lucky };
        let known = list
            .any(&mut self.dice)
            .filter(|it| roll < 20 && self.words.is_affordable(it, &mut self.dice));
        if let Some(known) = known {
            return known.clone();
        }
        let verb = self.verb();
        match roll {
            ..30 => verb,
            30..32 => {
                let number = any(&mut self.dice, &AMOUNTS).map_or(&[][..], |it| it.as_bytes());
                join(&if self.dice.bool() { join(&verb, &self.noun()) } else { verb }, number)
            }
            32..42 => {
                let joint = any(&mut self.dice, &JOINTS).map_or(&[][..], |it| it.as_bytes());
                join(&join(&verb, &self.noun()), &join(joint, &self.noun()))
            }
            _ => join(&verb, &self.noun()),
        }
    }

    /// What a player would do first, if anything: fight, heal, or take what lies here.
    pub(super) fn chore(&mut self) -> Option<Typed> {
        let roll = self.dice.u32(..100);
        let (sight, dice) = (&self.sight, &mut self.dice);
        let [foe, lying, held] =
            [&sight.foes, &sight.lying, &sight.held].map(|it| any(dice, it).copied());
        let is_fresh =
            self.walk.moves.last().is_none_or(|last| last.room != sight.room || last.was_fighting);
        match roll {
            _ if sight.hurt > 40 && dice.u32(..5) == 0 => self.order(&["HEAL"], None),
            ..70 if foe.is_some() => self.attack(),
            70..78 if foe.is_some() => self.order(&["ATTACK"], foe),
            78..82 if foe.is_some() => self.order(&["BLAST"], foe),
            82..87 if foe.is_some() => self.order(&["FLEE", "RETREAT"], None),
            87..91 if foe.is_some() => self.order(&["READY"], held),
            _ if foe.is_some() => None,
            ..40 if !sight.is_known
                && !self.atlas.rooms[self.walk.place.room].takings.is_empty() =>
            {
                let thing = self.thing_to_take();
                thing
                    .and_then(|thing| Some(join(self.words.verb(&TAKING)?, &thing)))
                    .or_else(|| self.deed())
            }
            40..48 if !sight.is_known => {
                Some(join(self.words.verb(&TAKING)?, &self.word_of_room()?))
            }
            ..45 if lying.is_some() && is_fresh => Some(join(self.words.verb(&TAKING)?, b"ALL")),
            45..55 if lying.is_some() => self.order(&TAKING, lying),
            _ if dice.u32(..100) < 45 => self.deed(),
            _ => None,
        }
    }

    /// What another game has done in this room, and this one has not. So one game comes to have solved every puzzle.
    fn deed(&mut self) -> Option<Typed> {
        let place = &self.walk.place;
        let deeds = &self.atlas.rooms[place.room].deeds;
        // What was refused before may work with what the player has now.
        let is_again = self.dice.u32(..6) == 0;
        let mut draws = (0..4).filter_map(|_| any(&mut self.dice, deeds));
        let deed = draws.find(|(_, feat)| {
            self.novelty.is_rare(*feat) && (is_again || !place.progress.has(*feat))
        });
        let is_safe =
            |typed: &Typed| self.sight.is_known || !is_leaving(typed) || self.dice.u32(..4) == 0;
        deed.map(|deed| deed.0.clone()).filter(is_safe)
    }

    /// What tends to open the way in an adventure.
    fn likely_command(&mut self) -> Option<Typed> {
        const VERBS: [&[&str]; 8] = [
            &["OPEN", "UNLOCK"],
            &["OPEN"],
            &["EXAMINE", "LOOK"],
            &["LOOK"],
            &["READ"],
            &["LIGHT"],
            &["GET", "TAKE"],
            &["USE", "TAKE"],
        ];
        let verb = self.words.verb(any(&mut self.dice, &VERBS)?)?;
        Some(if verb == b"LOOK" && self.dice.bool() {
            verb.into()
        } else {
            join(verb, &self.noun())
        })
    }

    /// A command that may have to be given many times: mostly a blow at a door, or at anything else here.
    pub(super) fn stubborn_command(&mut self) -> Typed {
        let door = self.atlas.open_exits(self.walk.place.room, false).find_map(|exit| exit.door);
        let door = door.filter(|_| self.dice.bool());
        let target = door.or_else(|| any(&mut self.dice, &self.sight.lying).copied());
        let blow = self.order(&["ATTACK", "HIT", "BREAK"], target).filter(|_| target.is_some());
        blow.filter(|_| self.chance(60)).unwrap_or_else(|| self.any_command())
    }

    pub(super) fn purposeful_command(&mut self) -> Typed {
        if let Some(chore) = self.chore() {
            return chore;
        }
        let is_stuck = self.atlas.open_exits(self.walk.place.room, false).next().is_some();
        let moving = if !self.sight.foes.is_empty() {
            20
        } else if is_stuck || !self.sight.is_known {
            40
        } else {
            60
        };
        match self.chance(moving) {
            true => self.way_on(),
            false => self
                .chance(40)
                .then(|| self.likely_command())
                .flatten()
                .unwrap_or_else(|| self.any_command()),
        }
    }

    pub(super) fn careless_command(&mut self) -> Typed {
        let any_noun = self.words.nouns.any(&mut self.dice).cloned().unwrap_or_default();
        match self.dice.u32(..100) {
            ..22 => self.chore().unwrap_or_else(|| self.way_on()),
            22..32 => self.way_on(),
            32..38 => self.direction(),
            38..41 => join(&self.direction(), &self.noun()),
            41..52 => join(&self.verb(), &any_noun),
            52..56 => join(&self.verb(), &self.odd()),
            56..58 => self.odd(),
            58..60 => join(&self.noun(), &self.verb()),
            60..66 => {
                let (verb, noun) = (self.verb(), self.noun());
                let cut = self.dice.u32(..=noun.len() as u32) as usize;
                join(&verb, if self.dice.bool() { &noun[..cut] } else { &noun[cut..] })
            }
            66 => self.any_command().iter().take(self.dice.u32(1..4) as usize).copied().collect(),
            67 => self.any_command().to_ascii_lowercase().into(),
            _ => self.any_command(),
        }
    }
}
