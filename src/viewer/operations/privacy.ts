import { addPrivate } from '../../actions/privacy/add-private'
import { allowPrivate } from '../../actions/privacy/allow-private'
import { disallowPrivate } from '../../actions/privacy/disallow-private'
import { listAllowed } from '../../actions/privacy/list-allowed'
import { listHidden } from '../../actions/privacy/list-hidden'
import { listPrivate } from '../../actions/privacy/list-private'
import { removePrivate } from '../../actions/privacy/remove-private'
import { operation } from '../operation'
import { text } from './shapes'

export const PRIVACY = {
  listPrivate: operation({}, listPrivate),
  listHidden: operation({}, listHidden),
  addPrivate: operation({ path: text }, addPrivate),
  removePrivate: operation({ path: text }, removePrivate),
  allowPrivate: operation({ id: text }, allowPrivate),
  disallowPrivate: operation({ id: text }, disallowPrivate),
  listAllowed: operation({}, listAllowed),
}
