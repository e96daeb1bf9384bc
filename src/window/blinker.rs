//! When flashing characters and the cursor change, so that the window sleeps in between.

use std::time::{Duration, Instant};

use trapdoor_machine::console::{Screen, Style};
use trapdoor_media::picture::Blink;

/// The //e flashes every sixteenth frame.
const HALF_PERIOD: Duration = Duration::from_millis(267);
/// An unattended cursor comes to rest, lit, after this many changes, and the window then uses no CPU.
const CURSOR_CHANGES: u32 = 40;

/// The phase of the blink at `now`, and when it next changes. The count starts again at each key.
pub(super) fn blink(screen: &Screen, last_key: Instant, now: Instant) -> (Blink, Option<Instant>) {
    let changes = (now - last_key).div_duration_f64(HALF_PERIOD) as u32;
    let flashes = screen.cells.iter().any(|cell| cell.style == Style::Flashing);
    if flashes || (screen.cursor.is_some() && changes < CURSOR_CHANGES) {
        let phase = if changes.is_multiple_of(2) { Blink::On } else { Blink::Off };
        (phase, Some(last_key + HALF_PERIOD * changes.saturating_add(1)))
    } else {
        (Blink::On, None)
    }
}

#[cfg(test)]
mod tests {
    use trapdoor_machine::console::Cell;

    use super::*;

    /// The phase, and the milliseconds from the last key to the next change.
    fn after(milliseconds: u64, style: Style) -> (Blink, Option<u128>) {
        let cells = vec![Cell { character: b'A', style }];
        let screen =
            Screen { columns: 40, cells, cursor: Some((0, 0)), graphics: None, mixed: false };
        let key = Instant::now();
        let (phase, next) = blink(&screen, key, key + Duration::from_millis(milliseconds));
        (phase, next.map(|next| (next - key).as_millis()))
    }

    #[test]
    fn the_cursor_blinks_and_then_rests_lit() {
        assert_eq!(after(0, Style::Normal), (Blink::On, Some(267)));
        assert_eq!(after(300, Style::Normal), (Blink::Off, Some(534)));
        assert_eq!(after(60_100, Style::Normal), (Blink::On, None));
    }

    #[test]
    fn flashing_text_never_rests() {
        assert_eq!(after(60_100, Style::Flashing), (Blink::Off, Some(60_342)));
    }
}
