//! Steps, and an estimate of the time that a real machine would have taken.

use serde::{Deserialize, Serialize};

const CYCLES_PER_SECOND: u128 = 1_020_484;
/// Signs of idling that come closer together than this belong to one delay, loop of polls or tune.
const IDLE_GAP: u64 = 100_000;
/// A program is waiting for the disk for this long after it has touched a drive whose motor is on.
const DISK_WAIT: u64 = 300_000;

/// Counts that only grow.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Clock {
    /// Statements and machine instructions begun.
    pub steps: u64,
    /// Cycles of the 6502: counted for machine code, estimated for the firmware.
    pub cycles: u64,
    idle_cycles: u64,
    last_idling: u64,
    /// The cycles spent on disks, if the present wait runs to its end.
    #[serde(default)]
    disk_cycles: u64,
    #[serde(default)]
    disk_wait_end: u64,
    /// The count of steps at which the present run ends.
    #[serde(skip)]
    pub limit: u64,
}

impl Clock {
    /// Whether the present run may begin no more steps.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.steps >= self.limit
    }

    /// Notes that the program is doing something whose only purpose can be to pass time.
    #[inline]
    pub fn note_idling(&mut self) {
        let gap = self.cycles.wrapping_sub(self.last_idling);
        if gap < IDLE_GAP && self.cycles >= self.disk_wait_end {
            self.idle_cycles = self.idle_cycles.wrapping_add(gap);
        }
        self.last_idling = self.cycles;
    }

    /// Passes time on purpose.
    pub fn idle(&mut self, cycles: u64) {
        if self.cycles < self.disk_wait_end {
            // A loader waits this way for the motor and the head.
            return self.spend_on_disk(cycles);
        }
        self.note_idling();
        self.cycles = self.cycles.wrapping_add(cycles);
        self.idle_cycles = self.idle_cycles.wrapping_add(cycles);
        self.last_idling = self.cycles;
    }

    /// Passes time at work.
    #[inline(always)]
    pub fn spend(&mut self, cycles: u64) {
        self.cycles = self.cycles.wrapping_add(cycles);
    }

    /// Notes that the program has touched a drive, and whether its motor is now on.
    #[inline]
    pub(super) fn note_disk(&mut self, is_running: bool) {
        let (spent, wait) = (self.cycles_on_disks(), if is_running { DISK_WAIT } else { 0 });
        self.disk_cycles = spent.wrapping_add(wait);
        self.disk_wait_end = self.cycles.wrapping_add(wait);
    }

    /// Passes time that the host need not wait for.
    pub(super) fn spend_on_disk(&mut self, cycles: u64) {
        self.spend(cycles);
        self.disk_cycles = self.disk_cycles.wrapping_add(cycles);
        self.disk_wait_end = self.disk_wait_end.wrapping_add(cycles);
    }

    #[inline]
    pub(super) fn cycles_on_disks(&self) -> u64 {
        self.disk_cycles.wrapping_sub(self.disk_wait_end.saturating_sub(self.cycles))
    }

    /// All the time so far, without that spent on disks.
    pub fn microseconds(&self) -> u64 {
        microseconds(self.cycles.wrapping_sub(self.cycles_on_disks()))
    }

    /// The part of it spent in delay loops, polls, SPEED= and sound.
    pub fn idle_microseconds(&self) -> u64 {
        microseconds(self.idle_cycles)
    }
}

fn microseconds(cycles: u64) -> u64 {
    (u128::from(cycles) * 1_000_000 / CYCLES_PER_SECOND) as u64
}
