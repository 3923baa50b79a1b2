//! End-to-end tests on a real browser. They are one program, so that they link once and share a browser.

mod adapters;
mod animation;
mod api;
mod attached;
mod audio;
mod backends;
mod capture;
mod chance;
mod clock;
mod confinement;
mod cursor;
mod docker;
mod faults;
mod fixture;
mod input;
mod loading;
mod original;
mod properties;
mod real_frames;
mod recording;
mod recording_files;
mod snapshots;
mod stored_formats;
mod system;
mod vector;
mod workers;
