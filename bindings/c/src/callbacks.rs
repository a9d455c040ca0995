//! The game's own sensors and actions, which a behaviour names with `custom`.

use crate::boundary::{Failure, Outcome, call_anywhere, call_back, in_callback};
use crate::control::THRONG_NOBODY;
use crate::pointers::{given, null, output, text};
use crate::setup::{change, throng_setup};
use crate::space::{Space, throng_vec3};
use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::ptr;
use throng_layers::goap::{self, Action, Custom, KeySensor, TargetSensor, View};
use throng_layers::keys::KeyNames;
use throng_layers::{Problem, Vec2};
use throng_sim::Registry;

/// What a callback can see. It is valid only until the callback returns.
#[repr(C)]
pub(crate) struct throng_view {
    /// Simulated seconds since the start.
    pub(crate) time: f64,
    /// `THRONG_NOBODY` for a sensor of the world.
    pub(crate) agent: u32,
    /// The agent's position, or the middle of the map.
    pub(crate) position: throng_vec3,
    /// The library's own.
    pub(crate) inside: *const c_void,
}

/// What performing has come to.
#[repr(i32)]
#[derive(Clone, Copy)]
pub(crate) enum Progress {
    /// Perform again when the agent is next due, or after `wait` if that was set.
    Continue = 0,
    /// Done: the action's effects apply.
    Complete = 1,
    /// Given up, with no effects.
    Stop = 2,
}

/// Returns a key's new value.
pub(crate) type throng_sense_callback =
    Option<unsafe extern "C" fn(user: *mut c_void, view: *const throng_view) -> i32>;
/// Writes a point on the ground and returns 1, or returns 0 if there is none.
pub(crate) type throng_find_callback = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        view: *const throng_view,
        point: *mut throng_vec3,
    ) -> i32,
>;
/// Hears that an action has begun.
pub(crate) type throng_start_callback =
    Option<unsafe extern "C" fn(user: *mut c_void, view: *const throng_view)>;
/// Is asked whenever the agent is due, walking or not. Returning 0 stops the action.
pub(crate) type throng_valid_callback =
    Option<unsafe extern "C" fn(user: *mut c_void, view: *const throng_view) -> i32>;
/// Does the work, which began `seconds` ago, and returns a `throng_progress`; any other number stops
/// the action. It may set `wait` to the seconds until it is next needed.
pub(crate) type throng_perform_callback = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        view: *const throng_view,
        seconds: f32,
        wait: *mut f32,
    ) -> i32,
>;
/// Hears once for each start that the action has ended, a despawn included. `completed` is 0 or 1.
pub(crate) type throng_end_callback =
    Option<unsafe extern "C" fn(user: *mut c_void, view: *const throng_view, completed: i32)>;

#[derive(Clone, Copy)]
struct User(*mut c_void);

// SAFETY: the library only hands it back, and the header's rules say on which threads.
unsafe impl Send for User {}
// SAFETY: as above.
unsafe impl Sync for User {}

#[derive(Clone, Copy)]
struct Steps {
    start: throng_start_callback,
    is_valid: throng_valid_callback,
    perform: throng_perform_callback,
    end: throng_end_callback,
}

/// The callbacks of a setup, by kind.
#[derive(Clone, Default)]
pub(crate) struct Kinds {
    key_sensors: BTreeMap<String, (throng_sense_callback, User)>,
    target_sensors: BTreeMap<String, (throng_find_callback, User)>,
    actions: BTreeMap<String, (Steps, User)>,
}

impl Kinds {
    pub(crate) fn registry(&self, space: Space) -> Registry {
        let mut registry = Registry::default();
        let kinds = &mut registry.extensions;
        for (kind, &given) in &self.key_sensors {
            kinds.add_key_sensor(kind, move |custom, keys| {
                Ok(Hook::new(given, space, custom, keys))
            });
        }
        for (kind, &given) in &self.target_sensors {
            kinds.add_target_sensor(kind, move |custom, keys| {
                Ok(Hook::new(given, space, custom, keys))
            });
        }
        for (kind, &given) in &self.actions {
            kinds.add_action(kind, move |custom, keys| Ok(Hook::new(given, space, custom, keys)));
        }
        registry
    }
}

/// One use of a kind in a behaviour.
struct Hook<F> {
    callback: F,
    user: User,
    space: Space,
    custom: Custom,
    keys: KeyNames,
}

/// What `throng_view::inside` points to.
struct Inside<'a> {
    view: &'a View<'a>,
    custom: &'a Custom,
    keys: &'a KeyNames,
}

impl<F> Hook<F> {
    fn new(
        (callback, user): (F, User),
        space: Space,
        custom: &Custom,
        keys: &KeyNames,
    ) -> Box<Self> {
        Box::new(Self { callback, user, space, custom: custom.clone(), keys: keys.clone() })
    }

    fn ask<T>(&self, view: &View<'_>, callback: impl FnOnce(*mut c_void, &throng_view) -> T) -> T {
        let inside = Inside { view, custom: &self.custom, keys: &self.keys };
        let view = throng_view {
            time: view.tick.time(),
            agent: view.agent.map_or(THRONG_NOBODY, |agent| agent.0),
            position: self.space.engine_ground(view.map, view.position, view.level),
            inside: ptr::from_ref(&inside).cast(),
        };
        call_back(|| callback(self.user.0, &view))
    }
}

impl KeySensor for Hook<throng_sense_callback> {
    fn sense(&self, view: &View<'_>) -> i32 {
        // SAFETY: the game gave this function for this `user`.
        self.callback.map_or(0, |sense| self.ask(view, |user, view| unsafe { sense(user, view) }))
    }
}

impl TargetSensor for Hook<throng_find_callback> {
    fn find(&self, view: &View<'_>) -> Option<(Vec2, i8)> {
        let (find, mut point) = (self.callback?, throng_vec3::default());
        // SAFETY: the game gave this function for this `user`.
        let found = self.ask(view, |user, view| unsafe { find(user, view, &mut point) });
        (found != 0).then(|| self.space.find_ground(view.map, point))?
    }
}

impl Action for Hook<Steps> {
    fn start(&self, view: &View<'_>) {
        if let Some(start) = self.callback.start {
            // SAFETY: the game gave this function for this `user`.
            self.ask(view, |user, view| unsafe { start(user, view) });
        }
    }

    fn is_valid(&self, view: &View<'_>) -> bool {
        // SAFETY: the game gave this function for this `user`.
        self.callback
            .is_valid
            .is_none_or(|asks| self.ask(view, |user, view| unsafe { asks(user, view) }) != 0)
    }

    fn perform(&self, view: &View<'_>, seconds: f32) -> goap::Progress {
        let Some(perform) = self.callback.perform else { return goap::Progress::Stop };
        let mut wait = 0.0;
        // SAFETY: the game gave this function for this `user`.
        let answer =
            self.ask(view, |user, view| unsafe { perform(user, view, seconds, &mut wait) });
        let known =
            [Progress::Continue, Progress::Complete].into_iter().find(|&it| it as i32 == answer);
        match known.unwrap_or(Progress::Stop) {
            Progress::Continue if wait > 0.0 => goap::Progress::Wait(wait),
            Progress::Continue => goap::Progress::Continue,
            Progress::Complete => goap::Progress::Complete,
            Progress::Stop => goap::Progress::Stop,
        }
    }

    fn end(&self, view: &View<'_>, completed: bool) {
        if let Some(end) = self.callback.end {
            // SAFETY: the game gave this function for this `user`.
            self.ask(view, |user, view| unsafe { end(user, view, completed.into()) });
        }
    }
}

/// Adds a kind of sensor that measures a key. For one seed to give one result, its answer must depend
/// only on the view and on what the game changes between ticks.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_setup_add_key_sensor(
    setup: *mut throng_setup,
    kind: *const c_char,
    sense: throng_sense_callback,
    user: *mut c_void,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        change(setup, |setup| {
            sense.ok_or_else(|| null("sense"))?;
            setup.kinds.key_sensors.insert(text(kind, "kind")?.into(), (sense, User(user)));
            Ok(())
        })
    }
}

/// Adds a kind of sensor that finds somewhere to go.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_setup_add_target_sensor(
    setup: *mut throng_setup,
    kind: *const c_char,
    find: throng_find_callback,
    user: *mut c_void,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        change(setup, |setup| {
            find.ok_or_else(|| null("find"))?;
            setup.kinds.target_sensors.insert(text(kind, "kind")?.into(), (find, User(user)));
            Ok(())
        })
    }
}

/// Adds a kind of action. `start`, `is_valid` and `end` may be NULL.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_setup_add_action(
    setup: *mut throng_setup,
    kind: *const c_char,
    start: throng_start_callback,
    is_valid: throng_valid_callback,
    perform: throng_perform_callback,
    end: throng_end_callback,
    user: *mut c_void,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        change(setup, |setup| {
            perform.ok_or_else(|| null("perform"))?;
            let steps = Steps { start, is_valid, perform, end };
            setup.kinds.actions.insert(text(kind, "kind")?.into(), (steps, User(user)));
            Ok(())
        })
    }
}

unsafe fn inside<'a>(view: *const throng_view) -> Outcome<&'a Inside<'a>> {
    // Outside a callback the view is gone, and must not be read.
    if !in_callback() {
        return Err(Failure::refused("a view can be read only inside its callback"));
    }
    // SAFETY: the caller keeps the header's rules, so `Hook::ask` made the view and is still running.
    unsafe { given(given(view, "view")?.inside.cast(), "view") }
}

/// Inside a callback, reads one of the agent's keys or the world's.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_view_key(
    view: *const throng_view,
    key: *const c_char,
    value: *mut i32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    call_anywhere(|| unsafe {
        let Inside { view, keys, .. } = inside(view)?;
        output(value, "value")?.write(view.key(keys.find(text(key, "key")?)?));
        Ok(())
    })
}

/// Inside a callback, reads one of the `parameters` that the behaviour gives this sensor or action.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_view_parameter(
    view: *const throng_view,
    name: *const c_char,
    value: *mut f64,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    call_anywhere(|| unsafe {
        let (all, name) = (&inside(view)?.custom.parameters, text(name, "name")?);
        let unknown = || Problem::unknown("parameter", name, all.keys().map(|name| &**name));
        output(value, "value")?.write(*all.get(name).ok_or_else(unknown)?);
        Ok(())
    })
}
