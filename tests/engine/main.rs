//! End-to-end tests on a real browser. They are one program, so that they link once and share a browser.

mod adapters;
mod animation;
mod api;
mod capture;
mod chance;
mod clock;
mod confinement;
mod fixture;
mod input;
mod loading;
mod original;
mod real_frames;
