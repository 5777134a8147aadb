// Opening the camera and the microphone, each by itself, so that either can go on without the other.

const WANTED = {
  camera: { video: { width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 30, max: 30 } } },
  // A call's processing would change the very loudness and timbre that are measured.
  microphone: { audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false } },
};

const CAUSES = {
  NotAllowedError: (device) => `Permission to use the ${device} was refused. It can be given in the browser's address bar.`,
  NotFoundError: (device) => `No ${device} was found.`,
  NotReadableError: (device) => `The ${device} cannot be read. Another program may be using it.`,
};

/** Resolves to { camera, microphone, problems }, with null for a stream that could not be had. */
export async function openDevices() {
  const devices = { problems: [] };
  for (const [device, wanted] of Object.entries(WANTED)) {
    devices[device] = await navigator.mediaDevices.getUserMedia(wanted).catch((error) => {
      devices.problems.push(CAUSES[error.name]?.(device) ?? `The ${device} cannot be opened: ${error.message}.`);
      return null;
    });
  }
  const other = devices.camera ? "face" : devices.microphone && "voice";
  if (other && devices.problems.length) devices.problems[0] += ` The session goes by the ${other} alone.`;
  return devices;
}

export function closeDevices({ camera, microphone }) {
  for (const stream of [camera, microphone]) stream?.getTracks().forEach((track) => track.stop());
}
