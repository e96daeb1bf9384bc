//! Edit and go on, from an editor: by saving the listing, or by `edit` in the console.

use serde_json::json;
use trapdoor_core::{Content, Result, Source};

use super::Adapter;
use crate::host;

impl Adapter {
    /// Makes the running program follow its listing, if that has been changed and saved.
    pub(super) fn follow_file(&mut self) -> Result<()> {
        let Some(debugger) = self.debugger.as_mut() else { return Ok(()) };
        let Some(basic) = debugger.followed_basic() else { return Ok(()) };
        let source = Source::read(&host::files(), &self.sources.program)?;
        let saved = match source.listing_in(basic).as_ref().unwrap_or(&source.content) {
            Content::Basic(program) => program.clone(),
            Content::BadListing(cause) => return Err(source.error(cause)),
            _ => return Ok(()),
        };
        for line in debugger.follow_listing(saved)? {
            let output = format!("\n[Line {line} is edited.]\n");
            self.events.push(("output", json!({ "category": "console", "output": output })));
        }
        Ok(())
    }

    /// Has the editor fetch the listing and the place again, if an edit has been made or undone.
    pub(super) fn announce_edits(&mut self) {
        let Some(debugger) = &self.debugger else { return };
        let edited = debugger.edited();
        if std::mem::replace(&mut self.announced, edited.clone()) != edited
            && let Some(listing) = debugger.listing(None)
        {
            self.sources.renew(&listing.name);
            let source = self.sources.show(debugger, &listing).source;
            self.events.push(("loadedSource", json!({ "reason": "changed", "source": source })));
            self.events.push(("invalidated", json!({ "areas": ["stacks", "variables"] })));
        }
    }
}
