// Some games end by loading a page, their own or another, which the sandbox blocks.
let hasTriedToLeave = false;
navigation.addEventListener("navigate", ({ destination }) => {
  hasTriedToLeave ||= !destination.sameDocument && destination.url.startsWith(location.origin);
});
export const triedToLeave = () => hasTriedToLeave;
