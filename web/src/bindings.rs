//! The player, as the worker's script sees it.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use trapdoor_play::saves::DataFolder;
use wasm_bindgen::prelude::*;

use crate::exchange::Download;
use crate::files::PageFiles;
use crate::player::Player;
use crate::store::PageStore;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;

    #[wasm_bindgen(js_name = trapdoorPanicked)]
    fn panicked(message: &str);
}

#[wasm_bindgen]
struct Host {
    player: Player,
    files: Arc<PageFiles>,
    picture: Option<Vec<u8>>,
    sound: Vec<f32>,
    download: Vec<u8>,
}

#[wasm_bindgen]
impl Host {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
        let clock = || Duration::from_secs_f64(milliseconds() / 1e3);
        let files = Arc::new(PageFiles::new());
        let player = Player::new(files.clone(), DataFolder::new(Rc::new(PageStore)), clock);
        Self { player, files, picture: None, sound: Vec::new(), download: Vec::new() }
    }

    /// Gives the files that later requests name.
    pub fn mount(&mut self, listing: &str) -> Result<(), JsError> {
        self.files.mount(serde_json::from_str(listing)?);
        Ok(())
    }

    pub fn ask(&mut self, request: &str) -> Result<String, JsError> {
        Ok(self.player.ask(serde_json::from_str(request)?)?.to_string())
    }

    /// Makes a file, and gives its name. `content` then has its bytes.
    pub fn prepare(&mut self, wanted: &str) -> Result<String, JsError> {
        let Download { name, bytes } = self.player.download(serde_json::from_str(wanted)?)?;
        self.download = bytes;
        Ok(name)
    }

    pub fn content(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.download)
    }

    /// Runs for a moment, and gives the frame. `picture` and `sound` then have the rest of it.
    pub fn advance(&mut self) -> Result<String, JsError> {
        let frame = self.player.advance();
        let json = serde_json::to_string(&frame)?;
        (self.picture, self.sound) = (frame.picture, frame.sound);
        Ok(json)
    }

    pub fn picture(&mut self) -> Option<Vec<u8>> {
        self.picture.take()
    }

    pub fn sound(&mut self) -> Vec<f32> {
        std::mem::take(&mut self.sound)
    }
}
