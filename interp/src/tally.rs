//! Which counted places in a program have been passed.

/// The places passed since they were last taken. Taking them costs only as much as there are.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    is_passed: Vec<bool>,
    passed: Vec<u32>,
}

impl Tally {
    pub(crate) fn of(sites: usize) -> Self {
        Self { is_passed: vec![false; sites], passed: Vec::new() }
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, site: u32) {
        if self.is_passed.get(site as usize) == Some(&false) {
            self.count_first(site);
        }
    }

    #[inline(never)]
    fn count_first(&mut self, site: u32) {
        self.is_passed[site as usize] = true;
        self.passed.push(site);
    }

    /// Adds the places to `hits`, in the order in which each was first passed.
    pub(crate) fn take(&mut self, hits: &mut Vec<u32>) {
        self.passed.iter().for_each(|&site| self.is_passed[site as usize] = false);
        hits.append(&mut self.passed);
    }
}
