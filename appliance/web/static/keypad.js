// The sign-in page's number pad.
const pin = document.getElementById("pin");

for (const key of document.querySelectorAll(".keypad [type=button]")) {
  key.addEventListener("click", () => {
    pin.value = key.value ? (pin.value + key.value).slice(0, pin.maxLength) : pin.value.slice(0, -1);
  });
}
pin?.form.addEventListener("refused", () => HTMLFormElement.prototype.reset.call(pin.form));
