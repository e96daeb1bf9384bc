//! The window itself, and the frame that it shows.

use std::sync::Arc;

use pixels::{Pixels, PixelsBuilder, SurfaceTexture};
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::frame::{self, Frame};
use crate::error::{Error, Result};

const SIZE: PhysicalSize<u32> = PhysicalSize::new(frame::WIDTH as u32, frame::HEIGHT as u32);

/// An open window. Its frame is enlarged by the greatest whole number that fits, and centred.
pub(super) struct Surface {
    pixels: Pixels<'static>,
    window: Arc<Window>,
    title: String,
    shown: Option<Frame>,
}

impl Surface {
    pub(super) fn open(event_loop: &ActiveEventLoop, scale: Option<u32>) -> Result<Self> {
        let display =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let fitting = display.map(|display| display.size());
        let fitting = fitting.map(|size| frame::scale_that_fits(size.width, size.height));
        let scale = scale.or(fitting).unwrap_or(1);
        let attributes = Window::default_attributes()
            .with_title("Trapdoor")
            .with_inner_size(PhysicalSize::new(SIZE.width * scale, SIZE.height * scale))
            .with_min_inner_size(SIZE);
        let window = Arc::new(event_loop.create_window(attributes).map_err(cannot_draw)?);
        let size = window.inner_size();
        let texture = SurfaceTexture::new(size.width, size.height, Arc::clone(&window));
        // Waiting for the display's refresh would hold up the game, which runs on this thread.
        let builder = PixelsBuilder::new(SIZE.width, SIZE.height, texture).enable_vsync(false);
        let pixels = builder.build().map_err(cannot_draw)?;
        Ok(Self { pixels, window, title: String::new(), shown: None })
    }

    /// Asks for a redraw, unless the frame is already the one shown.
    pub(super) fn show(&mut self, frame: Frame) {
        if self.shown.as_ref() != Some(&frame) {
            frame.draw(self.pixels.frame_mut());
            self.shown = Some(frame);
            self.window.request_redraw();
        }
    }

    pub(super) fn set_title(&mut self, title: String) {
        if self.title != title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    pub(super) fn redraw(&self) -> Result<()> {
        self.window.pre_present_notify();
        self.pixels.render().map_err(cannot_draw)
    }

    pub(super) fn resize(&mut self, size: PhysicalSize<u32>) -> Result<()> {
        // A minimized window has no size.
        if size.width > 0 && size.height > 0 {
            self.pixels.resize_surface(size.width, size.height).map_err(cannot_draw)?;
            self.window.request_redraw();
        }
        Ok(())
    }

    pub(super) fn toggle_full_screen(&self) {
        let is_windowed = self.window.fullscreen().is_none();
        self.window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
    }
}

fn cannot_draw(cause: impl std::fmt::Display) -> Error {
    Error::new(format_args!(
        "cannot draw a window ({cause}); it needs Vulkan (mesa-vulkan-drivers), Metal or \
         Direct3D 12. Leave out --window to play in the terminal"
    ))
}
