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
mod docker;
mod faults;
mod fixture;
mod input;
mod loading;
mod original;
mod properties;
mod real_frames;
mod system;
mod workers;
