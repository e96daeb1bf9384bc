//! The key at the top of a chart.

use super::geometry::Port;
use super::pen::Pen;

pub fn draw_key(pen: &mut Pen) {
    let spot =
        |column: u8, row: u8| (30.0 + 160.0 * f32::from(column), 74.0 + 26.0 * f32::from(row));
    let lines = [
        ("", "one way"),
        ("", "door"),
        ("stairs", "up or down"),
        ("hidden", "secret"),
        ("scripted", "special move"),
    ];
    for (column, (class, meaning)) in (0..).zip(lines) {
        let (x, y) = spot(column, 0);
        pen.line(class, (x, y), (x + 36.0, y));
        pen.text("key", (x + 44.0, y + 4.0), meaning);
    }
    let port = |(x, y): (f32, f32), along| Port { at: (x + along, y), heading: (-1.0, 0.0) };
    pen.arrow(port(spot(0, 0), 38.0));
    pen.door(port(spot(1, 0), 18.0));
    pen.text("key", (spot(5, 0).0, spot(5, 0).1 + 4.0), "North is at the top.");
    let boxes = [
        ("room start", "", "start"),
        ("room apart", "", "unreached"),
        ("tag", "12", "to that room"),
        ("tag-home", "OUT", "leaves the game"),
        ("tag-scripted", "(-3)", "special code"),
        ("tag-nowhere", "?", "exit to nowhere"),
    ];
    for (column, (class, label, meaning)) in (0..).zip(boxes) {
        let (x, y) = spot(column, 1);
        match label {
            "" => pen.rectangle(class, (x + 14.0, y), (26.0, 16.0), 3),
            _ => pen.tag(class, (x + 14.0, y), label),
        }
        pen.text("key", (x + 37.0, y + 4.0), meaning);
    }
}
