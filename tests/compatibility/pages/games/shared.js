window.paint = (points) => {
  const pen = document.querySelector("canvas").getContext("2d");
  Object.assign(pen, { fillStyle: "navy" }).fillRect(0, 0, 48, 32);
  Object.assign(pen, { fillStyle: "orange" }).fillRect(points % 40, 8, 8, 8);
};
