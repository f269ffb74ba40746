// The phone is in the restaurant, so it knows the time zone better than a new Pi does.
const zones = document.querySelector("[name=timezone]");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if ([...zones.options].some(({ value }) => value === here)) zones.value = here;
