//! The player's character and vocabulary, read from the variables of a running Hall or adventure.
//!
//! | programs | monsters' names, data | artifacts' names, data | the weapon in hand |
//! | --- | --- | --- | --- |
//! | before version 7 | `MN$()`, `MD%()` | `AN$()`, `AD%()` | `MD%(0,9)` |
//! | from version 7 | `M$()`, `M%()` | `A$()`, `A%()` | `M%(0,8)` |
//!
//! The player is monster 0.

use trapdoor_interp::applesoft::Applesoft;

use crate::roster::Member;

/// An artifact's place while it is carried, and while it is worn.
const CARRIED: i64 = -1;
const WORN: i64 = -999;
/// Among a member's fields.
const GOLD_FIELD: usize = 15;

/// Each before version 7, and from it. Some programs mix the two.
const MONSTER_NAMES: [&str; 2] = ["MN$", "M$"];
const MONSTERS: [&str; 2] = ["MD%", "M%"];
const ARTIFACT_NAMES: [&str; 2] = ["AN$", "A$"];
const ARTIFACTS: [&str; 2] = ["AD%", "A%"];

/// A character at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hero {
    /// As the roster has it.
    pub name: String,
    /// Each with what it is called.
    pub facts: Vec<(&'static str, String)>,
    /// What they carry and wear.
    pub carried: Vec<String>,
}

fn text(machine: &Applesoft, variable: &str) -> String {
    machine.cell(variable).map(|cell| machine.value_of(&cell).to_string()).unwrap_or_default()
}

fn number(machine: &Applesoft, variable: &str) -> i64 {
    text(machine, variable).parse::<f64>().map_or(0, |number| number as i64)
}

/// The elements of an array of strings.
fn strings(machine: &Applesoft, name: &str) -> Vec<String> {
    let Some(Ok(array)) = machine.array(&format!("{name}()")) else { return Vec::new() };
    machine.elements(&array).map(|(_, value)| value.to_string()).collect()
}

impl Hero {
    /// A character who is out. In a program with tables of its own, they are as they set out.
    pub fn on_adventure(machine: &Applesoft, member: &Member) -> Self {
        let is_there = |name: &&str| matches!(machine.array(&format!("{name}()")), Some(Ok(_)));
        let table = |names: [&'static str; 2]| names.into_iter().find(is_there).unwrap_or(names[0]);
        let [monster_names, monsters, artifact_names, artifacts] =
            [MONSTER_NAMES, MONSTERS, ARTIFACT_NAMES, ARTIFACTS].map(table);
        let own = |column: usize| number(machine, &format!("{monsters}(0,{column})"));
        if text(machine, &format!("{monster_names}(0)")).is_empty() || own(1) <= 0 {
            return Self::of_record(member);
        }
        let weapon = own(if monster_names == MONSTER_NAMES[0] { 9 } else { 8 });
        let (hardiness, wounds) = (own(1), own(13));
        let mut facts =
            vec![("Health", format!("{}/{hardiness}", hardiness - wounds.clamp(0, hardiness)))];
        let others = [
            ("Agility", own(2)),
            ("Charisma", number(machine, "CH").max(number(machine, "CH%"))),
            ("Gold", number(machine, "GO")),
        ];
        facts.extend(others.map(|(label, value)| (label, value.to_string())));
        let carried = |(artifact, name): (i64, String)| match number(
            machine,
            &format!("{artifacts}({artifact},4)"),
        ) {
            _ if name.is_empty() => None,
            CARRIED if artifact == weapon => Some(format!("{name} (ready)")),
            CARRIED => Some(name),
            WORN => Some(format!("{name} (worn)")),
            _ => None,
        };
        let carried = (0..).zip(strings(machine, artifact_names)).skip(1).filter_map(carried);
        Self { name: member.name().into(), facts, carried: carried.collect() }
    }

    /// Whoever is in a Main Hall.
    pub fn in_hall(machine: &Applesoft) -> Option<Self> {
        let name = text(machine, "NA$");
        let facts = [
            ("Hardiness", "HD"),
            ("Agility", "AG"),
            ("Charisma", "CH"),
            ("Gold", "GO"),
            ("Bank", "BA"),
        ];
        let facts =
            facts.map(|(label, variable)| (label, number(machine, variable).to_string())).into();
        let mut carried = strings(machine, "WN$");
        carried.retain(|weapon| !weapon.is_empty() && !weapon.eq_ignore_ascii_case("NONE"));
        (!name.is_empty() && number(machine, "HD") > 0).then_some(Self { name, facts, carried })
    }

    fn of_record(member: &Member) -> Self {
        let field =
            |number| member.fields.split('\r').nth(number).unwrap_or_default().trim().to_owned();
        let facts = [("Hardiness", 1), ("Agility", 2), ("Charisma", 3), ("Gold", GOLD_FIELD)];
        let facts = facts.map(|(label, number)| (label, field(number))).into();
        Self { name: member.name().into(), facts, carried: Vec::new() }
    }
}

/// The commands that a program knows: its array of strings that has both a way to go and a way to take.
pub fn verbs(machine: &Applesoft) -> Vec<String> {
    let names = machine.arrays().map(|array| array.name()).filter(|name| name.ends_with('$'));
    let is_verbs = |words: &Vec<String>| {
        let has = |any: [&str; 2]| {
            words.iter().any(|word| any.iter().any(|it| word.eq_ignore_ascii_case(it)))
        };
        has(["NORTH", "N"]) && has(["GET", "TAKE"])
    };
    names.map(|name| strings(machine, &name)).find(is_verbs).unwrap_or_default()
}

/// The names of an adventure's monsters and artifacts.
pub fn things(machine: &Applesoft) -> Vec<String> {
    let arrays = MONSTER_NAMES.into_iter().chain(ARTIFACT_NAMES);
    arrays.flat_map(|name| strings(machine, name)).collect()
}

/// What a program that keeps its rooms' names in memory calls the present one, which it may just have `printed`.
pub fn room_name(machine: &Applesoft, room: i64, printed: &str) -> Option<String> {
    let listed = Some(text(machine, &format!("R$({room})")))
        .filter(|name| name.len() > 2 && printed.contains(name));
    Some(text(machine, "RN$")).filter(|name| !name.is_empty()).or(listed)
}

#[cfg(test)]
mod tests {
    use trapdoor_interp::applesoft::listing::Program;
    use trapdoor_machine::Machine;
    use trapdoor_machine::disk::dos33;

    use super::*;

    fn after(statements: &str) -> Applesoft {
        let program = Program::from_listing(&format!("10 {statements}: INPUT X")).unwrap();
        let mut machine = Applesoft::run_program(&program, dos33::empty_disk()).unwrap();
        machine.run(1000);
        machine
    }

    fn ann() -> Member {
        Member { record: 1, fields: format!("ANN\r18\r15\r12\r{}200\r", "0\r".repeat(11)) }
    }

    #[test]
    fn both_generations_of_tables_give_the_wounds_and_what_is_carried() {
        let old = r#"DIM MD%(0,15): MN$(0)="ANN": MD%(0,1)=18: MD%(0,13)=5: MD%(0,9)=2: GOLD=7:
            AN$(1)="RUG": AD%(1,4)=3: AN$(2)="AXE": AD%(2,4)=-1: AN$(3)="MAIL": AD%(3,4)=-999"#
            .replace('\n', "");
        let new = old.replace("MD%(0,9)", "M%(0,8)").replace("N$", "$").replace("D%", "%");
        for statements in [old, new] {
            let hero = Hero::on_adventure(&after(&statements), &ann());
            assert_eq!((&*hero.facts[0].1, &*hero.facts[3].1), ("13/18", "7"));
            assert_eq!(hero.carried, ["AXE (ready)", "MAIL (worn)"]);
        }
    }

    #[test]
    fn without_the_tables_a_character_is_as_they_set_out() {
        let hero = Hero::on_adventure(&after("GOLD=7"), &ann());
        assert_eq!(hero.facts[3], ("Gold", "200".into()));
    }

    #[test]
    fn the_verbs_are_the_array_with_a_way_to_go_and_a_way_to_take() {
        let machine = after(r#"DIM D$(0),C$(1): D$(0)="NORTH": C$(0)="NORTH": C$(1)="GET""#);
        assert_eq!(verbs(&machine), ["NORTH", "GET"]);
    }
}
