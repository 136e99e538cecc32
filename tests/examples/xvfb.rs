//! An X server of the test's own, with its screen, mouse and keyboard.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use massdraw::Image;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{self, ConfigureWindowAux, ConnectionExt, ImageFormat, InputFocus};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use crate::common::TestResult;

/// Only bounds a test that has failed.
const PATIENCE: Duration = Duration::from_secs(60);

// X11's key codes, and its buttons.
pub const ESCAPE: u8 = 9;
pub const KEY_H: u8 = 43;
pub const KEY_V: u8 = 55;
pub const LEFT_BUTTON: u8 = 1;
pub const WHEEL_DOWN: u8 = 5;

/// A server on a free display, which ends on drop.
pub struct Xvfb {
    pub display: String,
    process: Child,
}

/// A connection to a display that has one window, at its top left.
pub struct Screen {
    connection: RustConnection,
    root: u32,
}

impl Xvfb {
    pub fn start() -> TestResult<Self> {
        let process = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1024x768x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| {
                format!("cannot start Xvfb ({error}); `cargo xtask test` installs it")
            })?;
        let mut server = Self { display: ":".to_owned(), process };
        let pipe = server.process.stdout.take().expect("piped above");
        let number = BufReader::new(pipe).lines().next().ok_or("Xvfb found no free display")??;
        server.display += &number;
        Ok(server)
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        // Asked to end, it removes its socket, which it could not if it were killed.
        let asked =
            Command::new("sh").args(["-c", &format!("kill {}", self.process.id())]).status();
        if !asked.is_ok_and(|status| status.success()) {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}

impl Screen {
    pub fn connect(display: &str) -> TestResult<Self> {
        let (connection, screen) = RustConnection::connect(Some(display))?;
        Ok(Self { root: connection.setup().roots[screen].root, connection })
    }

    /// Looks at the window until its picture is `wanted`, and returns that.
    #[track_caller]
    pub fn wait_until(&self, mut wanted: impl FnMut(&Image) -> bool) -> Image {
        let start = Instant::now();
        loop {
            match self.picture() {
                Ok(picture) if wanted(&picture) => return picture,
                _ if start.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(50)),
                Ok(picture) => {
                    panic!("gave up; see {}", crate::picture::keep(&[&picture]).display())
                }
                Err(error) => panic!("gave up: {error}"),
            }
        }
    }

    pub fn resize(&self, [width, height]: [u32; 2]) -> TestResult {
        let size = ConfigureWindowAux::new().width(width).height(height);
        Ok(self.connection.configure_window(self.window()?, &size)?.check()?)
    }

    pub fn press_key(&self, key: u8) -> TestResult {
        // There is no window manager to do this.
        self.connection
            .set_input_focus(InputFocus::PARENT, self.window()?, CURRENT_TIME)?
            .check()?;
        // A key that is down when the focus arrives would be reported twice.
        std::thread::sleep(Duration::from_millis(500));
        self.fake(xproto::KEY_PRESS_EVENT, key, [0, 0])?;
        self.fake(xproto::KEY_RELEASE_EVENT, key, [0, 0])
    }

    /// Holds a mouse button from one pixel to another.
    pub fn drag(&self, button: u8, from: [i16; 2], to: [i16; 2]) -> TestResult {
        self.fake(xproto::MOTION_NOTIFY_EVENT, 0, from)?;
        self.fake(xproto::BUTTON_PRESS_EVENT, button, from)?;
        self.fake(xproto::MOTION_NOTIFY_EVENT, 0, to)?;
        self.fake(xproto::BUTTON_RELEASE_EVENT, button, to)
    }

    fn fake(&self, event: u8, detail: u8, [x, y]: [i16; 2]) -> TestResult {
        let root = if event == xproto::MOTION_NOTIFY_EVENT { self.root } else { NONE };
        Ok(self.connection.xtest_fake_input(event, detail, CURRENT_TIME, root, x, y, 0)?.check()?)
    }

    fn window(&self) -> TestResult<u32> {
        for window in self.connection.query_tree(self.root)?.reply()?.children {
            let state = self.connection.get_window_attributes(window)?.reply()?.map_state;
            if state == xproto::MapState::VIEWABLE {
                return Ok(window);
            }
        }
        Err("there is no window".into())
    }

    fn picture(&self) -> TestResult<Image> {
        let window = self.window()?;
        let xproto::GetGeometryReply { width, height, .. } =
            self.connection.get_geometry(window)?.reply()?;
        let image =
            self.connection.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, width, height, !0)?;
        let bgrx = image.reply()?.data;
        let rgba =
            bgrx.as_chunks().0.iter().flat_map(|&[blue, green, red, _]| [red, green, blue, 255]);
        Ok(Image::from_rgba8([width.into(), height.into()], rgba.collect())?)
    }
}
