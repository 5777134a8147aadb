// A worker that turns pictures into JPEG. On the page's own thread, browsers put that off until they are idle.

const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
let previous = Promise.resolve();

async function encode({ picture, time_s }) {
  if (canvas.width !== picture.width || canvas.height !== picture.height) {
    Object.assign(canvas, { width: picture.width, height: picture.height });
  }
  context.drawImage(picture, 0, 0);
  picture.close();
  const jpeg = await (await canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 })).arrayBuffer();
  postMessage({ jpeg, time_s }, [jpeg]);
}

// A picture that cannot be encoded costs that one frame.
onmessage = ({ data }) => (previous = previous.then(() => encode(data)).catch(() => postMessage({ failed: true, time_s: data.time_s })));
setInterval(() => postMessage({}), 1000 / 30);
