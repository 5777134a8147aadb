// Drawing the 478 landmarks, with lines along the features that the rules read.

const FEATURES = [
  [61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291, 375, 321, 405, 314, 17, 84, 181, 91, 146, 61],
  [78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308, 324, 318, 402, 317, 14, 87, 178, 88, 95, 78],
  [33, 246, 161, 160, 159, 158, 157, 173, 133, 155, 154, 153, 145, 144, 163, 7, 33],
  [263, 466, 388, 387, 386, 385, 384, 398, 362, 382, 381, 380, 374, 373, 390, 249, 263],
  [70, 63, 105, 66, 107, 55, 65, 52, 53, 46, 70],
  [300, 293, 334, 296, 336, 285, 295, 282, 283, 276, 300],
];
const UNITS_ACROSS = 10000;

/** `landmarks` is x, y, x, y, … in ten-thousandths of the picture, or null. The canvas lies exactly over `video`. */
export function drawMesh(canvas, video, landmarks, colour) {
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  const width = Math.round((height * video.videoWidth) / video.videoHeight) || 1;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, width, height);
  if (!landmarks) return;
  const point = (index) => [(landmarks[2 * index] * width) / UNITS_ACROSS, (landmarks[2 * index + 1] * height) / UNITS_ACROSS];
  const dot = 1.6 * devicePixelRatio;
  context.fillStyle = "#ffffffb8";
  for (let index = 0; index < landmarks.length / 2; index++) {
    const [x, y] = point(index);
    context.fillRect(x - dot / 2, y - dot / 2, dot, dot);
  }
  context.beginPath();
  for (const [first, ...others] of FEATURES) {
    context.moveTo(...point(first));
    for (const index of others) context.lineTo(...point(index));
  }
  Object.assign(context, { strokeStyle: colour, lineWidth: dot, lineJoin: "round" }).stroke();
}
